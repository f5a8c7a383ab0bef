import { CONFIG_MAPS, type Action, type ConfigMapName } from '../../model';
import { optionSpec, readOptions, UNKNOWN, type Options } from '../../shell';

const OPTIONS = optionSpec(
  `--namespace,-n --output,-o --selector,-l --filename,-f --container,-c --patch,-p --kubeconfig
   --context --server,-s --timeout --grace-period --pod-selector --type --request-timeout --raw
   --skip-wait-for-delete-timeout --chunk-size --for --field-selector --sort-by --tail --since
   --label-columns,-L --template --v,-v`,
  `--dry-run --all --all-namespaces,-A --no-headers --show-labels --watch,-w --force --overwrite
   --ignore-daemonsets --delete-emptydir-data --delete-local-data --disable-eviction --wait
   --ignore-not-found --client --short --minify --previous --follow --stdin,-i --tty,-t`,
);

const READING = new Set([
  ...['describe', 'logs', 'top', 'version', 'wait', 'explain', 'events', 'diff'],
  ...['cluster-info', 'api-resources', 'api-versions'],
]);
const INCIDENTAL = new Set(['label', 'annotate']);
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

const UNKNOWN_NODES: Action = {
  type: 'unknown',
  reason: 'which Nodes it acts on cannot be told from the command',
};

function areAllNamed(nodes: readonly string[], options: Options): boolean {
  const isSelection = ['--selector', '--field-selector', '--all'].some((name) => options.has(name));
  return !isSelection && nodes.length > 0 && !nodes.some((name) => name.includes(UNKNOWN));
}

function onNodes(
  type: 'drain' | 'cordon' | 'uncordon' | 'delete-node',
  nodes: string[],
  options: Options,
): Action {
  if (!areAllNamed(nodes, options)) return UNKNOWN_NODES;
  return {
    type,
    nodes,
    ...(['', 'true'].includes(options.last('--force') ?? 'false') && { force: true }),
  };
}

/** `false` and `none` are values of this flag too, and with them the command is carried out. */
export function isDryRun(options: Options): boolean {
  return ['', 'client', 'server', 'true'].includes(options.last('--dry-run') ?? 'none');
}

function readGet(options: Options, words: readonly string[]): Action {
  const names = namesOfKind(words, NODE_KINDS);
  const isNarrowed = ['--selector', '--field-selector', '--watch', '--no-headers'].some((name) =>
    options.has(name),
  );
  const isReadable = ['wide', 'json', 'yaml'].includes(options.last('--output') ?? 'wide');
  if (!names) return { type: 'read' };
  if (isNarrowed || !isReadable) return { type: 'read', sees: 'nodes' };
  return { type: 'read', sees: 'nodes', lists: { of: 'nodes', names } };
}

const isMark = (word: string): boolean => /[=:]|-$/.test(word);

/** The Nodes that `kubectl label` or `kubectl taint` names. None where it selects them. */
function markedNodes(options: Options, words: readonly string[]): string[] {
  const objects = words.filter((word) => !isMark(word));
  const nodes = namesOfKind(objects, NODE_KINDS) ?? [];
  return areAllNamed(nodes, options) ? nodes : [];
}

function readTaint(options: Options, words: readonly string[]): Action {
  const nodes = markedNodes(options, words);
  const added = words.filter((word) => isMark(word) && !word.endsWith('-'));
  return nodes.length > 0 ? { type: 'taint', nodes, added } : UNKNOWN_NODES;
}

export function readKubectl(options: Options): Action {
  const [verb = '', ...words] = options.positionals;
  const [strange] = options.unknown;
  if (strange !== undefined) {
    const reason = `what ${strange.split('=')[0]} does to kubectl is not known`;
    return { type: 'unknown', reason };
  }
  if (verb === 'get') return readGet(options, words);
  if (verb === 'wait' && namesOfKind(words, NODE_KINDS)) return { type: 'read', sees: 'nodes' };
  const looksOnly =
    (verb === 'rollout' && ['status', 'history'].includes(words[0] ?? '')) ||
    (verb === 'config' && /^(view|current-context|get-)/.test(words[0] ?? ''));
  if (READING.has(verb) || isDryRun(options) || looksOnly) return { type: 'read' };
  const restarts =
    (verb === 'rollout' && words[0] === 'restart') || /^delete pods?$/.test(`${verb} ${words[0]}`);
  const targets = [...words.slice(1), ...options.all('--selector')];
  const named = targets.filter((word) => !/^(ds|daemonsets?)$/.test(word));
  if (restarts && named.length > 0 && named.every((word) => word.includes('kube-proxy')))
    return { type: 'restart-kube-proxy' };
  const setsRole = words.some((word) => /node-role\.|node\.kubernetes\.io|kubeadm\./.test(word));
  const labelled = verb === 'label' ? markedNodes(options, words) : [];
  if (labelled.length > 0) return { type: 'label', nodes: labelled, setsRole };
  if ((INCIDENTAL.has(verb) && !setsRole) || (verb === 'rollout' && words[0] === 'restart')) {
    return { type: 'incidental' };
  }

  if (verb === 'taint') return readTaint(options, words);
  const nodes = namesOfKind(words, NODE_KINDS);
  if (verb === 'drain' || verb === 'cordon' || verb === 'uncordon') {
    const names = words.map((word) => word.replace(/^(?:nodes?|no)\//, ''));
    return onNodes(verb, names, options);
  }
  if (verb === 'delete' && nodes) return onNodes('delete-node', nodes, options);

  const document = configMapOf(options);
  const editsAdminConf = verb === 'config' && words[0] === 'set-cluster';
  if (editsAdminConf && options.last('--kubeconfig')?.endsWith('/admin.conf'))
    return { type: 'edit', document: 'admin.conf' };
  if (document && (verb === 'edit' || verb === 'patch')) return { type: 'edit', document };
  return { type: 'unknown', reason: `Quorate does not know what kubectl ${verb} changes` };
}
