import { CONFIG_MAPS, type Action, type DocumentName, type HostFileName } from '../../model';
import { onlyPrints, optionSpec, readOptions, UNKNOWN, type SedProgram } from '../../shell';
import { readRestore } from './etcdctl';
import { readMachineCommand } from './machine';
import { isReadOnly } from './read-only';
import { isScratchPath } from './scratch-paths';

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

/** etcd reads these settings only at a start with no data. */
function setsHowAMemberJoins({ files, program, quiet }: SedCall): boolean {
  const isOfEtcd = files.join() === '/etc/etcd.env' || /^\/root\/etcd\.yaml$/.test(files.join());
  const setting =
    /^(s\|\^?(ETCD_(NAME|INITIAL_CLUSTER(_STATE)?)|--initial-cluster)=\.\*\|[^|]*\||\/--initial-cluster-state=\/d)$/;
  return isOfEtcd && !quiet && program.scripts.every((script) => setting.test(script));
}

function readSedCommand(args: readonly string[]): Action | undefined {
  const call = readSed(args);
  if (call && !call.inPlace) {
    const hidesOptions = call.files.some((file) => file.startsWith(UNKNOWN));
    return onlyPrints(call.program) && !hidesOptions ? { type: 'read' } : undefined;
  }
  if (call && setsHowAMemberJoins(call)) return { type: 'incidental' };
  const document = call?.files.length === 1 ? hostFileAt(call.files[0]!) : undefined;
  if (!call || !document || call.quiet) return undefined;
  if (call.backup !== '' && document === 'kube-apiserver.yaml') {
    const reason = 'it leaves a backup in the manifests folder, which the kubelet may run instead';
    return { type: 'unknown', reason };
  }
  return { type: 'edit', document, program: call.program };
}

const VERB_WITH_NOW = new Map([
  ['disable', 'stop'],
  ['mask', 'stop'],
  ['enable', 'start'],
]);

function readSystemctl(args: readonly string[]): Action | undefined {
  const [written = '', ...units] = args.filter(
    (arg) => !/^(--now|--no-block|--quiet|-q)$/.test(arg),
  );
  const verb = (args.includes('--now') && VERB_WITH_NOW.get(written)) || written;
  const names = units.map((unit) => unit.replace(/\.service$/, '')).join(' ');
  if (verb === 'kill') return readKill(units);
  if (verb === 'daemon-reload') return { type: 'incidental' };
  if (verb === 'restart' && names === 'kubelet') return { type: 'restart-kubelet' };
  const controlsEtcd =
    names === 'etcd' && (verb === 'start' || verb === 'stop' || verb === 'restart');
  return controlsEtcd ? { type: 'etcd-service', verb } : undefined;
}

function readKubeadm(args: readonly string[]): Action | undefined {
  const command = args.join(' ');
  if (/^certs renew \w/.test(command)) return { type: 'renew-certificates' };
  if (/^token create( --(kubeconfig|ttl)=\S+)*$/.test(command)) return { type: 'incidental' };
  const config = readOptions(args, { valued: [['--config']] }).last('--config');
  if (!config?.endsWith('/kubeadm-config.yaml') || command.includes('--dry-run')) return undefined;
  if (/^init phase upload-config (kubeadm|all) /.test(command)) {
    return { type: 'kubeadm-phase', phase: 'upload-config' };
  }
  const writesManifest = /^init phase control-plane (apiserver|all) /.test(command);
  return writesManifest ? { type: 'kubeadm-phase', phase: 'apiserver-manifest' } : undefined;
}

const COPY_OPTIONS = optionSpec('', '-a -p -r -R -v -f --backup');

function readCopy(args: readonly string[]): Action | undefined {
  const { unknown, positionals } = readOptions(args, COPY_OPTIONS);
  const isRootsLogin = /^[^\n]*\/admin\.conf\n(\/root|~)\/\.kube\/config$/.test(
    positionals.join('\n'),
  );
  const isHarmless = isRootsLogin || isScratchPath(positionals.at(-1) ?? '');
  return unknown.length === 0 && isHarmless ? { type: 'incidental' } : undefined;
}

function readTee(args: readonly string[]): Action | undefined {
  const { unknown, positionals } = readOptions(args, optionSpec('', '--append,-a -i'));
  const isRecord = unknown.length === 0 && positionals.every(isScratchPath);
  return isRecord ? { type: 'incidental' } : undefined;
}

/** It may be started again, but nothing waits for that, so the member counts as down. */
function readKill(args: readonly string[]): Action | undefined {
  const killsEtcd = /^(-(9|15|(SIG)?(KILL|TERM)|[fx]) )*etcd(\.service)?$/.test(args.join(' '));
  return killsEtcd ? { type: 'etcd-service', verb: 'stop' } : undefined;
}

function readPkill(args: readonly string[]): Action | undefined {
  const stopsApiServer =
    /^((--ns 1|--nslist net|-[fx]) )*kube-apiserver(\|kube-(controller|scheduler)[\w-]*)*$/;
  if (stopsApiServer.test(args.join(' '))) return { type: 'restart-api-server' };
  const isReload = /^-(SIG)?HUP( --ns 1| --nslist net| -[fx])* \^?nginx[^|]*$/.test(args.join(' '));
  return isReload ? { type: 'reload-proxy' } : readKill(args);
}

function readMove(args: readonly string[]): Action | undefined {
  const { unknown, positionals } = readOptions(args, optionSpec('', '-T -v -f'));
  const [from, to, third] = positionals;
  const isPlain = unknown.length === 0 && to !== undefined && third === undefined;
  return isPlain ? { type: 'move', from: from!, to } : undefined;
}

function readMkdir(args: readonly string[]): Action | undefined {
  return readOptions(args, optionSpec('', '-p')).unknown.length === 0
    ? { type: 'incidental' }
    : undefined;
}

const READERS: Record<string, (args: readonly string[]) => Action | undefined> = {
  sed: readSedCommand,
  systemctl: readSystemctl,
  service: ([unit = '', verb = '']) => readSystemctl([verb, unit]),
  kubeadm: readKubeadm,
  cp: readCopy,
  tee: readTee,
  pkill: readPkill,
  killall: readKill,
  mv: readMove,
  mkdir: readMkdir,
  etcdutl: readRestore,
};

/** Everyday programs. Undefined where the command is not understood. */
export function readUtility(program: string, args: readonly string[]): Action | undefined {
  if (isReadOnly(program, args)) return { type: 'read' };
  const own = Object.hasOwn(READERS, program) ? READERS[program]!(args) : undefined;
  return own ?? readMachineCommand(program, args);
}
