// The everyday commands that are known to change nothing. Whatever is not listed here may.
import { optionSpec, readOptions, UNKNOWN, type Options } from '../../shell';
import { isDiscarded } from './scratch-paths';

/** No option of these writes a file or runs a program. */
const WHATEVER_THE_OPTIONS = new Set([
  ...['cat', 'grep', 'egrep', 'head', 'tail', 'cut', 'tr', 'paste', 'wc', 'diff', 'jq', 'column'],
  ...['ls', 'stat', 'df', 'du', 'free', 'uptime', 'pwd', 'which', 'whoami', 'id', 'uname'],
  ...['echo', 'printf', 'test', '[', 'true', 'false', 'sleep', 'pgrep', 'ps', 'ping', 'dig'],
  ...['sha256sum', 'md5sum', 'cd', 'export', 'set', 'getent', 'nslookup'],
]);

interface Allowed {
  valued?: string;
  switches?: string;
  /** What its other words, joined by spaces, must match. Without it they may be anything. */
  operands?: RegExp;
}

const NO_OPERANDS = /^$/;

const ALLOWED: Record<string, Allowed> = {
  // Its programs can write and run anything. These only pick lines and print fields.
  awk: {
    valued: '-F',
    operands: /^(\/[\w .:-]*\/|NR *[>=!]=? *\d+)? *\{ *print( *,? *\$(\d+|NF))* *\}( [\w./-]+)*$/,
  },
  'ansible-config': { switches: '--only-changed', operands: /^dump$/ },
  'ansible-galaxy': { operands: /^collection list\b/ },
  'ansible-inventory': {
    valued: '--inventory,-i --host --limit,-l --vault-password-file --vault-id',
    switches: '--list --graph --vars --yaml,-y --export --ask-vault-pass',
  },
  crictl: {
    valued: '--name --state --label --output,-o --tail --since --namespace --runtime-endpoint,-r',
    switches: '--all,-a --quiet,-q --no-trunc --previous,-p --latest,-l',
    operands: /^(ps|pods|images|logs|inspect|inspectp|info|version)\b/,
  },
  curl: {
    valued: `--output,-o --max-time,-m --connect-timeout --url --header,-H --user,-u --retry
      --cacert --cert,-E --key --resolve --noproxy --write-out,-w`,
    switches: `--silent,-s --show-error,-S --insecure,-k --fail,-f --location,-L --head,-I
      --include,-i --verbose,-v -4 -6`,
    operands: /^((https?:\/\/\S+|[\w.-]+(:\d+)?(\/\S*)?)( |$))*$/,
  },
  date: { switches: '--utc,-u -I -R', operands: /^(\+.*)?$/ },
  docker: { valued: '--format,-f', operands: /^image inspect\b/ },
  podman: { valued: '--format,-f', operands: /^image inspect\b/ },
  etcdutl: { valued: '--write-out,-w', operands: /^(snapshot status|version)\b/ },
  git: {
    valued: '-C -n --format',
    switches: `--short,-s --porcelain --stat --oneline --tags --name-only --cached --exit-code
      --quiet --abbrev-ref --no-pager --exact-match -1 -2 -3 -5`,
    operands: /^(status|diff|log|show|describe|rev-parse)\b/,
  },
  hostname: { switches: '-f -I -i -s', operands: NO_OPERANDS },
  journalctl: {
    valued: '--unit,-u --lines,-n --since,-S --until,-U --priority,-p --output,-o --grep,-g -t',
    switches: '--no-pager --follow,-f --reverse,-r --boot,-b --dmesg,-k -x -e -l -q --utc',
  },
  kubeadm: {
    valued: '--output,-o --kubeconfig --config',
    operands: /^(version|token list|certs check-expiration)$/,
  },
  'needs-restarting': { switches: '--reboothint,-r' },
  less: { switches: '-R -S -N' },
  sort: { valued: '-k -t', switches: '-n -r -u -V -h' },
  ss: { switches: '-t -u -l -n -p -a -4 -6 -H -s' },
  systemctl: {
    valued: '--property,-p --type,-t --state --lines,-n',
    switches: '--no-pager --full,-l --all,-a --quiet,-q --failed --value',
    operands: /^(status|is-active|is-enabled|is-failed|show|cat|list-units)\b/,
  },
  uniq: { switches: '-c -d', operands: NO_OPERANDS },
};

const OPENSSL_OPTIONS = `in noout text ext dates enddate startdate subject issuer serial fingerprint
  sha256 checkend connect servername showcerts CAfile cert key brief verify pubin inkey rawin
  sigfile`.split(/\s+/);

/** These spell long options with one dash, so each is matched whole. */
const SPELT_OUT: Record<string, (line: string) => boolean> = {
  ip: (line) =>
    /^(-(o|4|6|br|brief|c|s|d) )*(a|addr|address|r|route|link)( (show|get|list)\b.*)?$/.test(line),
  openssl: (line) =>
    /^(x509|s_client|verify|pkeyutl -verify)\b/.test(line) &&
    [...line.matchAll(/ --?(\S*)/g)].every(([, name]) => OPENSSL_OPTIONS.includes(name!)),
  source: (line) => /^\S*\/bin\/activate$/.test(line),
  '.': (line) => /^\S*\/bin\/activate$/.test(line),
};

function curlOnlyPrints(options: Options): boolean {
  const formats = options.all('--write-out');
  return (
    options.all('--output').every((path) => path === '-' || isDiscarded(path)) &&
    formats.every((format) => !/%output|^@|\0/.test(format))
  );
}

function hasAllowedOptions(program: string, args: readonly string[]): boolean {
  const { valued = '', switches, operands } = ALLOWED[program]!;
  const options = readOptions(args, optionSpec(valued, switches));
  const words = [...options.positionals, ...options.rest];
  // A variable may hold options.
  if (options.unknown.length > 0 || words.some((word) => word.startsWith(UNKNOWN))) return false;
  if (program === 'curl' && !curlOnlyPrints(options)) return false;
  return operands?.test(words.join(' ')) ?? true;
}

export function isReadOnly(program: string, args: readonly string[]): boolean {
  if (WHATEVER_THE_OPTIONS.has(program)) return true;
  if (Object.hasOwn(SPELT_OUT, program)) return SPELT_OUT[program]!(args.join(' '));
  return Object.hasOwn(ALLOWED, program) && hasAllowedOptions(program, args);
}
