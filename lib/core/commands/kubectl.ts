import { CONFIG_MAPS, type Action, type ConfigMapName } from '../model/action';
import { readOptions, type Options, type OptionSpec } from '../shell/options';
import { UNKNOWN } from '../shell/words';

const OPTIONS: OptionSpec = {
  valued: [
    ['--namespace', '-n'],
    ['--output', '-o'],
    ['--selector', '-l'],
    ['--filename', '-f'],
    ['--container', '-c'],
    ['--patch', '-p'],
    ...['kubeconfig', 'context', 'server', 'timeout', 'grace-period', 'pod-selector', 'type'].map(
      (name) => [`--${name}`],
    ),
    ...['request-timeout', 'skip-wait-for-delete-timeout', 'chunk-size', 'raw', 'for'].map(
      (name) => [`--${name}`],
    ),
  ],
  switches: [['--dry-run'], ['--all']],
};

const READING = new Set([
  ...['get', 'describe', 'logs', 'top', 'version', 'wait', 'explain', 'events', 'diff'],
  ...['cluster-info', 'api-resources', 'api-versions'],
]);
const INCIDENTAL = new Set(['cordon', 'label', 'annotate']);
const NODE_KINDS = new Set(['node', 'nodes', 'no']);
const CONFIG_MAP_KINDS = new Set(['configmap', 'configmaps', 'cm']);

export function kubectlOptions(args: readonly string[]): Options {
  return readOptions(args, OPTIONS);
}

/** The names of one kind of object, written as `kind a b` or as `kind/a kind/b`. */
function namesOfKind(words: readonly string[], kinds: ReadonlySet<string>): string[] | undefined {
  if (kinds.has(words[0] ?? '')) return words.slice(1);
  const pairs = words.map((word) => word.split('/'));
  const allOfKind = pairs.length > 0 && pairs.every(([kind, name]) => kinds.has(kind!) && name);
  return allOfKind ? pairs.map(([, name]) => name!) : undefined;
}

/** The ConfigMap that the command names, if it is one that holds addresses, in its namespace. */
export function configMapOf(options: Options): ConfigMapName | undefined {
  const [name] = namesOfKind(options.positionals.slice(1), CONFIG_MAP_KINDS) ?? [];
  const known = CONFIG_MAPS.find((candidate) => candidate === name);
  const namespace = known === 'cluster-info' ? 'kube-public' : 'kube-system';
  return options.last('--namespace') === namespace ? known : undefined;
}

function onNodes(
  type: 'drain' | 'uncordon' | 'delete-node',
  nodes: string[],
  options: Options,
): Action {
  const isSelection = options.has('--selector') || options.has('--all');
  if (isSelection || nodes.length === 0 || nodes.some((name) => name.includes(UNKNOWN))) {
    return { type: 'unknown', reason: 'which Nodes it acts on cannot be told from the command' };
  }
  return { type, nodes };
}

export function readKubectl(options: Options): Action {
  const [verb = '', ...words] = options.positionals;
  const dryRun = options.has('--dry-run') && options.last('--dry-run') !== 'none';
  const looksOnly =
    (verb === 'rollout' && ['status', 'history'].includes(words[0] ?? '')) ||
    (verb === 'config' && /^(view|current-context|get-)/.test(words[0] ?? ''));
  if (READING.has(verb) || dryRun || looksOnly) return { type: 'read' };
  const restarts =
    (verb === 'rollout' && words[0] === 'restart') || /^delete pods?$/.test(`${verb} ${words[0]}`);
  if (
    restarts &&
    [...words, options.last('--selector')].some((word) => word?.includes('kube-proxy'))
  )
    return { type: 'restart-kube-proxy' };
  if (INCIDENTAL.has(verb) || (verb === 'rollout' && words[0] === 'restart')) {
    return { type: 'incidental' };
  }

  const nodes = namesOfKind(words, NODE_KINDS);
  if (verb === 'drain' || verb === 'uncordon') {
    const names = words.map((word) => word.replace(/^(?:nodes?|no)\//, ''));
    return onNodes(verb, names, options);
  }
  if (verb === 'delete' && nodes) return onNodes('delete-node', nodes, options);

  const document = configMapOf(options);
  const editsAdminConf = verb === 'config' && words[0] === 'set-cluster';
  if (editsAdminConf && options.last('--kubeconfig')?.endsWith('/admin.conf'))
    return { type: 'edit', document: 'admin.conf' };
  if (document && (verb === 'edit' || verb === 'patch')) return { type: 'edit', document };
  return { type: 'unknown', reason: `kubectl ${verb} is not modelled` };
}
