import type {
  AttachmentFact,
  BudgetFact,
  Cluster,
  Observation,
  PodFact,
  VolumeFact,
} from '../../model';
import { mergeListings, ofKind, type Merged } from './newest';
import type { LiveNodes } from './nodes';

export interface Workloads {
  pods: Merged<PodFact>;
  budgets: Merged<BudgetFact>;
  volumes: Merged<VolumeFact>;
  attachments: Merged<AttachmentFact>;
}

function spansNamespaces(items: readonly { namespace: string }[]): boolean {
  return items.some(({ namespace }) => namespace !== items[0]!.namespace);
}

/** Every Ready Node runs at least its network plugin, so a list that misses one was filtered. */
function podsLookFull(pods: readonly PodFact[], nodes: LiveNodes): boolean {
  const used = new Set(pods.map(({ node }) => node));
  return (
    spansNamespaces(pods) &&
    pods.some(({ namespace }) => namespace === 'kube-system') &&
    used.size > 1 &&
    nodes.items.every(({ name, state }) => state !== 'ready' || used.has(name))
  );
}

/** Pods may have been seen without the Nodes, and then the inventory names each host's Node. */
export function hostsWithBarePods(
  cluster: Cluster,
  nodes: LiveNodes,
  pods: readonly PodFact[],
): Set<string> {
  const bare = pods.filter(({ owner, state }) => owner === undefined && state !== 'finished');
  if (bare.length === 0) return new Set();
  const names = new Set(bare.map(({ node }) => node));
  const nodeName = (host: string): string =>
    nodes.byHost.get(host)?.name ?? cluster.machine(host).nodeName;
  return new Set(cluster.hosts.filter((host) => names.has(nodeName(host))));
}

export function liveWorkloads(observations: readonly Observation[], nodes: LiveNodes): Workloads {
  const podLists = ofKind(observations, 'pods');
  // `kubectl get pods,pdb -A` prints both in one List, so they are read side by side.
  const cameWithAllPods = (budgets: Observation): boolean => {
    const index = observations.indexOf(budgets);
    return [observations[index - 1], observations[index + 1]].some(
      (other) =>
        other?.kind === 'pods' &&
        other.at === budgets.at &&
        other.scope === 'unstated' &&
        podsLookFull(other.items, nodes),
    );
  };
  return {
    pods: mergeListings(podLists, ({ items }) => podsLookFull(items, nodes)),
    budgets: mergeListings(
      ofKind(observations, 'budgets'),
      (list) => spansNamespaces(list.items) || cameWithAllPods(list),
    ),
    volumes: mergeListings(ofKind(observations, 'volumes'), () => true),
    attachments: mergeListings(ofKind(observations, 'attachments'), () => true),
  };
}
