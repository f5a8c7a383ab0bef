// What a line with no prompt looks like. Nothing here is sure, so the doubtful is called so.
import { OpenCommand } from './continuation';

export type Look =
  | 'command'
  /** It has a command's form, but no program that is known: it may be anything. */
  | 'words'
  /** It holds a command among other words, or nothing that can be told. */
  | 'doubtful'
  | 'prose'
  | 'output';

const anyOf = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;

const TOOL = anyOf(`ansible(?:-\\w+)? kubectl k kubeadm etcdctl(?:\\.sh)? etcdutl crictl calicoctl
  systemctl journalctl helm docker podman nerdctl ctr ssh scp rsync sudo su rm mv cp dd mkdir rmdir
  ln chmod chown sed awk grep cat tee ls cd pwd curl wget git tar vim? nano bash sh python3? pip3? uv
  pkill killall iptables ip umount swapoff apt(?:-get)? yum dnf terraform openssl xargs jq df ps
  poweroff hostname whoami printf ceph virsh govc ipmitool openstack aws gcloud az`);
/** Programs whose names also start sentences. */
const ALSO_A_WORD = anyOf(`reboot shutdown halt kill wait make find test set unset export source
  watch time timeout sleep touch mount service env exit logout head tail less diff date ping`);

const LEAD = String.raw`^(?:[({] *)?(?:\w+=\S* +)*(?:\S*/)?`;
const STARTS_WITH_TOOL = new RegExp(`${LEAD}${TOOL}(?:[ ;]|$)`);
const STARTS_WITH_WORD = new RegExp(`${LEAD}${ALSO_A_WORD}(?:[ ;]|$)`);
/** Some of these patterns would take long on more. */
const LONGEST_LINE = 1000;
/** `set variables`, `make backup`: more often a heading than a command. */
const IS_PHRASE = /^(?:wait|make|find|test|set|export|source)(?: [a-z]+)+$/;
const ASSIGNS = /^[A-Za-z_]\w*=/;
const RUNS_A_FILE = /^(?:\.{1,2}\/|~\/|\. |"?\$\{?[A-Za-z_]|\[\[? |\S+\.sh(?: |$))/;
const HAS_OPTION = / --?[A-Za-z]| [|>]|&&|\\$/;
const STARTS_WITH_PLAIN_WORD = /^(?:re-)?[a-z]+ /;
const PROGRAM_NAME = /^[a-z/][\w./+-]*(?: |$)/;

const SMALL_WORD = anyOf(`the an is are was be it its this that these you your we to and or but if
  then when only not of on for with from until before after once will should must can may first
  unless never later again as by at in needed optional otherwise`);
const HAS_SMALL_WORD = new RegExp(
  ` ${SMALL_WORD}(?:[ ,.]|$)|[a-z][,:] |[a-z][:?!]$| \\([a-z ]+\\)$| [-–—] [a-z]`,
);
const STARTS_WITH_SMALL_WORD = new RegExp(`^(?:${SMALL_WORD}|while|case|do|now|next|also) `);

const BLOCK_HEADS: [head: RegExp, body: RegExp][] = [
  [/^for +(?:\w+ +in\b|\(\()|^(?:while|until) /, /(?:;|\n)\s*do(?:\s|$)/],
  [/^if /, /(?:;|\n)\s*then(?:\s|$)/],
  [/^case \S+ in\b|^(?:function +)?[\w-]+ *\(\) *\{/, /^/],
];

const ANSIBLE_OUTPUT =
  /^(?:(?:TASK|PLAY|RUNNING HANDLER) [[R]|(?:ok|changed|skipping|fatal|included): |\[[A-Z ]+\]: )/;
const OUTPUT = new RegExp(
  [
    String.raw`\S(?: {2,}|\t)\S.*(?: {2,}|\t)\S`,
    String.raw`^[\w.-]+(?:\[\d+\])?:(?: |$)`,
    String.raw`^[\w.]+/\S+ (?:already )?[a-z]+ed$`,
    String.raw`^(?:evicting pod|node "|pod "|https?://)`,
    String.raw`^(?:(?:in)?active|failed|ok|true|false|running|enabled|disabled)$`,
    String.raw`^[\da-f]{12,}\b`,
    String.raw`^[\d+|{}[\]"=*●○└├│─.]`,
    String.raw`^\S+ \| [A-Z]+|^\S+ +: ok=\d|^% Total`,
  ].join('|'),
);

const CHANGING_VERB = anyOf(`drain cordon uncordon delete apply patch edit replace scale taint stop
  start restart disable reset remove add join init upgrade destroy uninstall`);
const CHANGING_ARGUMENT = String.raw`(?:${CHANGING_VERB}\b|-\w|--\w|/\w|\S+\.(?:ya?ml|sh)\b)`;
const QUOTES_A_COMMAND = new RegExp(
  [
    String.raw`(?:^|[\s\`'"/(:$#>*])${TOOL} +(?:[^\s\`]+ +)?${CHANGING_ARGUMENT}`,
    String.raw`ssh \S+ (?:${TOOL}|${ALSO_A_WORD})\b`,
    String.raw`(?:\`|sudo )(?:reboot|shutdown|poweroff)`,
    String.raw`[\s\`]\./\w`,
  ].join('|'),
  'i',
);
const QUOTES_A_READING = /kubectl (?:-n \S+ )?(?:get|describe|logs|top)\b[^`;&|]*/g;

const quotesACommand = (text: string): boolean =>
  QUOTES_A_COMMAND.test(text.replace(QUOTES_A_READING, ''));

/** A shell's `if` has a `then` on its line or the next. That of a sentence has not. */
function opensBlock(text: string, next = ''): boolean {
  return BLOCK_HEADS.some(
    ([head, body]) => head.test(text) && body.test(`${text}\n${next.slice(0, LONGEST_LINE)}`),
  );
}

export function lookOf(text: string, next?: string): Look {
  if (ANSIBLE_OUTPUT.test(text)) return 'output';
  if (text.length > LONGEST_LINE) return startsLikeCommand(text) ? 'command' : 'doubtful';
  if (opensBlock(text, next) || /^echo\b/.test(text)) return 'command';
  const { bare } = new OpenCommand().read(text);
  // What is echoed, or is in a loop further on, is no sentence about the command.
  const isSentence = HAS_SMALL_WORD.test(bare.replace(/(?:\becho|[;&|] *(?:for|if|until)) .*/, ''));
  if (STARTS_WITH_TOOL.test(bare) || ASSIGNS.test(bare) || RUNS_A_FILE.test(text))
    return isSentence ? 'doubtful' : 'command';
  if (STARTS_WITH_WORD.test(bare) && !isSentence && !IS_PHRASE.test(bare)) return 'command';
  if (quotesACommand(text)) return 'doubtful';
  if (OUTPUT.test(text)) return 'output';
  if (PROGRAM_NAME.test(bare) && !STARTS_WITH_SMALL_WORD.test(bare)) {
    if (HAS_OPTION.test(bare)) return isSentence ? 'doubtful' : 'command';
    if (!isSentence) return 'words';
    return STARTS_WITH_PLAIN_WORD.test(bare) ? 'prose' : 'doubtful';
  }
  return /^[*_(`“]*\p{L}/u.test(text) && !HAS_OPTION.test(bare.replace(/`[^`]*`/g, ''))
    ? 'prose'
    : 'doubtful';
}

/** Only its start counts: `# then drain it with kubectl drain` is a comment whatever the prompt. */
export function startsLikeCommand(text: string): boolean {
  const start = text.slice(0, LONGEST_LINE);
  return STARTS_WITH_TOOL.test(start) || RUNS_A_FILE.test(start);
}

const WORK_BY_HAND =
  /^(?:re-?(?:install|image|build|provision|boot)|power|shut ?down)\b|^(?:add|remove|take|put)\b.*\b(?:balancer|haproxy)/i;

/** A sentence that tells a person to do what no command here does. One with a colon leads to one. */
export function asksForWork(prose: string): boolean {
  return WORK_BY_HAND.test(prose) && !prose.endsWith(':');
}
