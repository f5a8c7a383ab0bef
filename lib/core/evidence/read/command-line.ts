import { ETCD_PORTS, type EtcdClusterName } from '../../inventory';
import type { EvidenceKind, Listing } from '../../model';
import { readOptions, type OptionSpec } from '../../shell';

/** What the command above some output says about it. */
export interface Asked {
  text: string;
  kinds: EvidenceKind[];
  /** It names objects, selects some, or passes through a filter. */
  narrowed: boolean;
  allNamespaces: boolean;
  etcd: EtcdClusterName | null;
}

const PROMPT =
  /^(?:\([\w.-]+\) )?(?:\[[^\]\n]+@[^\]\n]+\] ?[#$]|[\w.-]+@[\w.-]+(?:[: ][^#$%\n]*)?[#$%]|\w*sh-[\d.]+[#$]|PS [^>\n]*>|[$#%❯➜])(?: +|$)/;
/** `set -x` prints a command after `+ `, where a diff prints `+  replicas: 0`. */
const TRACED = /^\++ (?=[\w./][\w./-]*(?: |=|$))/;
const BARE_COMMAND =
  /^(?:sudo +(?:-\S+ +)*)?(?:env +-i +)?(?:[A-Z_]+=\S+ +)*(?:\S*\/)?(?:kubectl|etcdctl(?:\.sh)?) +[a-z-]/;

/** The command on a line that is a prompt; empty for a prompt alone, undefined for other lines. */
export function commandOn(line: string): string | undefined {
  const prompt = (PROMPT.exec(line) ?? TRACED.exec(line))?.[0];
  if (prompt !== undefined) return line.slice(prompt.length);
  return BARE_COMMAND.test(line) ? line : undefined;
}

export function goesOn(command: string): boolean {
  return /(\\|&&|\|)$/.test(command);
}

const RESOURCES: [RegExp, Listing['kind']][] = [
  [/^(no|nodes?)$/, 'nodes'],
  [/^(po|pods?)$/, 'pods'],
  [/^(pdb|poddisruptionbudgets?)$/, 'budgets'],
  [/^(pv|persistentvolumes?)$/, 'volumes'],
  [/^volumeattachments?$/, 'attachments'],
];

const KUBECTL_OPTIONS: OptionSpec = {
  valued: [
    ['--namespace', '-n'],
    ['--output', '-o'],
    ['--selector', '-l'],
    ['--label-columns', '-L'],
    ...['field-selector', 'kubeconfig', 'context', 'request-timeout', 'chunk-size', 'sort-by'].map(
      (name) => [`--${name}`],
    ),
  ],
  switches: [['--all-namespaces', '-A']],
};

const FILTERED = /\|(?! *(tee|cat|jq \.|pbcopy|xclip)( |$))/;
const REDIRECTED = /(?<!2)>(?!&)|\| *(pbcopy|xclip)/;

export function readCommand(text: string): Asked {
  const isEvents = text.includes(`:${ETCD_PORTS.events.client}`);
  const asked: Asked = {
    text,
    kinds: [],
    narrowed: FILTERED.test(text),
    allNamespaces: false,
    etcd: isEvents ? 'events' : null,
  };
  // Of several commands on one line, nothing says which printed what.
  if (/;|&&(?! *echo )/.test(text)) return asked;
  // What went to a file is not what follows on the screen.
  if (REDIRECTED.test(text)) return asked;
  if (/\balarm +list\b/.test(text)) return { ...asked, kinds: ['etcd-alarms'] };

  const args = /(?:kubectl|^k) ([^|>&]*)/.exec(text)?.[1]?.replace(/ \d$/, '');
  const options = readOptions(args?.trim().split(/ +/) ?? [], KUBECTL_OPTIONS);
  const [verb, resources = '', ...names] = options.positionals;
  if (verb !== 'get') return asked;
  const words = resources.split(',').map((word) => word.split(/[./]/)[0]!.toLowerCase());
  const selects = options.has('--selector') || options.has('--field-selector');
  return {
    ...asked,
    kinds: RESOURCES.filter(([name]) => words.some((word) => name.test(word))).map(
      ([, kind]) => kind,
    ),
    narrowed: asked.narrowed || selects || names.length > 0 || resources.includes('/'),
    allNamespaces: options.has('--all-namespaces'),
  };
}
