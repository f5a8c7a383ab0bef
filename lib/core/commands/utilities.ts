import { CONFIG_MAPS, type Action, type DocumentName, type HostFileName } from '../model/action';
import { readOptions } from '../shell/options';
import type { SedProgram } from '../shell/sed';

const ALWAYS_READING = new Set([
  ...['cat', 'grep', 'egrep', 'head', 'tail', 'cut', 'tr', 'paste', 'wc', 'diff', 'jq', 'column'],
  ...['ls', 'stat', 'df', 'du', 'free', 'uptime', 'pwd', 'which', 'whoami', 'id', 'uname', 'less'],
  ...['echo', 'printf', 'test', '[', 'true', 'false', 'sleep', 'pgrep', 'ps', 'ss', 'ping', 'dig'],
  ...['sha256sum', 'md5sum', 'cd', 'export', 'set', 'ansible-inventory', 'getent', 'nslookup'],
]);

/** Programs that only read when their arguments, joined by spaces, match. */
const SOMETIMES_READING: Record<string, RegExp> = {
  git: /^(status|diff|log|show|describe|rev-parse)\b/,
  date: /^(-u ?)?(\+.*)?$/,
  sort: /^(-[nruV]+ ?)*$/,
  uniq: /^(-[cd] ?)*$/,
  hostname: /^(-[fIis])?$/,
  ip: /^(-\w+ )*(a|addr|address|r|route|link)( (show|get|list)\b.*)?$/,
  openssl: /^(x509|s_client|verify)\b(?!.* -out )/,
  curl: /^(?!.*(?:^| )(?:-[a-zA-Z]*[XdTFO]|--(?:request|data|form|upload|json)|(?:-[a-zA-Z]*o|--output) (?!\/dev\/null)))/,
  journalctl: /^(?!.*--(vacuum|rotate))/,
  systemctl: /^(--\S+ )*(status|is-active|is-enabled|show|cat|list-units)\b/,
  crictl: /^(ps|pods|images|logs|inspect|info)\b/,
  etcdutl: /(^| )snapshot status\b/,
  source: /\/bin\/activate$/,
  '.': /\/bin\/activate$/,
};

const HOST_FILES: HostFileName[] = ['kube-apiserver.yaml', 'kubelet.conf', 'admin.conf'];

export function hostFileAt(path: string): HostFileName | undefined {
  const name = HOST_FILES.find((file) => path === file || path.endsWith(`/${file}`));
  // A copy kept elsewhere is not the manifest that the kubelet runs.
  const isCopy =
    name === 'kube-apiserver.yaml' && path.includes('/') && !path.includes('manifests');
  return isCopy ? undefined : name;
}

/** The address-holding documents that free text or an unreadable command names. */
export function documentsNamedIn(text: string): DocumentName[] {
  // Most commands that name admin.conf only log in with it.
  const edited = text.includes('set-cluster') ? text : text.replace(/(kubeconfig[= ])\S+/gi, '');
  const named: DocumentName[] = [...CONFIG_MAPS, ...HOST_FILES].filter((name) =>
    edited.includes(name),
  );
  if (text.includes('etcd-servers')) named.push('kube-apiserver.yaml');
  if (text.includes('controlPlaneEndpoint')) named.push('kubeadm-config');
  return [...new Set(named)];
}

export interface SedCall {
  program: SedProgram;
  inPlace: boolean;
  /** The suffix of the backup that `-i` leaves beside the file. */
  backup: string;
  quiet: boolean;
  files: string[];
}

export function readSed(args: readonly string[]): SedCall | undefined {
  const inPlace = args.find((arg) => /^(-i|--in-place)/.test(arg));
  const options = readOptions(
    args.filter((arg) => arg !== inPlace),
    {
      valued: [['--expression', '-e']],
      switches: [
        ['--regexp-extended', '-E', '-r'],
        ['--quiet', '-n'],
      ],
    },
  );
  if (options.unknown.length > 0) return undefined;
  const given = options.all('--expression');
  return {
    program: {
      scripts: given.length > 0 ? given : options.positionals.slice(0, 1),
      extended: options.has('--regexp-extended'),
    },
    inPlace: inPlace !== undefined,
    backup: inPlace?.replace(/^(-i|--in-place=?)/, '') ?? '',
    quiet: options.has('--quiet'),
    files: options.positionals.slice(given.length > 0 ? 0 : 1),
  };
}

function readSedCommand(args: readonly string[]): Action | undefined {
  const call = readSed(args);
  if (call && !call.inPlace) return { type: 'read' };
  const document = call?.files.length === 1 ? hostFileAt(call.files[0]!) : undefined;
  if (!call || !document || call.quiet) return undefined;
  if (call.backup !== '' && document === 'kube-apiserver.yaml') {
    const reason = 'it leaves a backup in the manifests folder, which the kubelet may run instead';
    return { type: 'unknown', reason };
  }
  return { type: 'edit', document, program: call.program };
}

function readSystemctl([verb, ...units]: readonly string[]): Action | undefined {
  const names = units.map((unit) => unit.replace(/\.service$/, '')).join(' ');
  if (verb === 'daemon-reload') return { type: 'incidental' };
  if (verb === 'restart' && names === 'kubelet') return { type: 'restart-kubelet' };
  const controlsEtcd =
    names === 'etcd' && (verb === 'start' || verb === 'stop' || verb === 'restart');
  return controlsEtcd ? { type: 'etcd-service', verb } : undefined;
}

function readKubeadm(args: readonly string[]): Action | undefined {
  const command = args.join(' ');
  if (/^(version|token list|certs check-expiration)\b/.test(command)) return { type: 'read' };
  const config = readOptions(args, { valued: [['--config']] }).last('--config');
  if (!config?.endsWith('/kubeadm-config.yaml')) return undefined;
  if (/^init phase upload-config (kubeadm|all) /.test(command)) {
    return { type: 'kubeadm-phase', phase: 'upload-config' };
  }
  const writesManifest = /^init phase control-plane (apiserver|all) /.test(command);
  return writesManifest ? { type: 'kubeadm-phase', phase: 'apiserver-manifest' } : undefined;
}

/** Only a copy into a home or scratch folder is sure to change nothing that runs. */
function readCopy(args: readonly string[]): Action | undefined {
  const isBackup = /^(\/root|\/tmp|\/var\/backups|~)(\/|$)(?!.*\.\.)/.test(args.at(-1) ?? '');
  return isBackup ? { type: 'incidental' } : undefined;
}

function readPkill(args: readonly string[]): Action | undefined {
  const isReload = /^-(SIG)?HUP .*nginx/.test(args.join(' '));
  return isReload ? { type: 'reload-proxy' } : undefined;
}

const READERS: Record<string, (args: readonly string[]) => Action | undefined> = {
  sed: readSedCommand,
  systemctl: readSystemctl,
  kubeadm: readKubeadm,
  cp: readCopy,
  pkill: readPkill,
};

/** Everyday programs. Undefined where the command is not understood. */
export function readUtility(program: string, args: readonly string[]): Action | undefined {
  const pattern = Object.hasOwn(SOMETIMES_READING, program)
    ? SOMETIMES_READING[program]
    : undefined;
  if (ALWAYS_READING.has(program) || pattern?.test(args.join(' '))) return { type: 'read' };
  return Object.hasOwn(READERS, program) ? READERS[program]!(args) : undefined;
}
