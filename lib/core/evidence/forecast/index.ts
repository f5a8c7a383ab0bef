import { isNode } from '../../cluster';
import type { Cluster } from '../../model/cluster';
import type { EvidenceKind, NodeFact, NodeTerms, PodFact, VolumeFact } from '../../model/evidence';
import type { DrainForecast, NodeForecast } from '../../model/forecast';
import type { Trace } from '../../model/trace';
import type { Live } from '../live';
import { qualifiedName } from '../live/newest';
import { Budgets } from './budgets';
import { claimsOf, isReachableFrom, podLosses, volumeLosses } from './losses';
import { Room, type Placement, type SizedNode } from './placement';

const NOT_MODELLED = [
  'Pod affinity and anti-affinity, topology spread, host ports, priorities and preemption.',
  'Limits on attached volumes, dynamic resource allocation, quotas and admission webhooks.',
  'Nodes that this change or an autoscaler adds, and pods that are pending now.',
  'How long pods take to stop and to become Ready, and anything that changes after the evidence was taken.',
  'The scheduler’s own choice: pods are packed first-fit, so a tight fit can come out either way.',
];

const endsWithNode = ({ owner }: PodFact): boolean => owner === 'DaemonSet' || owner === 'Node';
const isRecreated = ({ owner, state }: PodFact): boolean =>
  owner !== undefined && state !== 'terminating';

interface Leaver {
  host: string;
  node: Pick<NodeFact, 'name' | 'scheduling'>;
  drained: boolean;
}

function leaversOf(cluster: Cluster, live: Live, trace: Trace): Leaver[] {
  const lostNode = new Set(
    trace.events.flatMap((event) =>
      event.type === 'left' && event.role !== 'etcd' ? [event.host] : [],
    ),
  );
  const exits = trace.end.exits.filter(
    ({ host }) => lostNode.delete(host) && isNode(cluster, host),
  );
  return exits.map(({ host, wasUp, drained }) => ({
    host,
    node: live.nodes.byHost.get(host) ?? { name: cluster.machine(host).nodeName },
    drained: wasUp && drained,
  }));
}

function runningPodsByNode(pods: readonly PodFact[]): Map<string, PodFact[]> {
  const byNode = new Map<string, PodFact[]>();
  for (const pod of pods) {
    if (pod.node === undefined || pod.state === 'finished') continue;
    if (!byNode.has(pod.node)) byNode.set(pod.node, []);
    byNode.get(pod.node)!.push(pod);
  }
  return byNode;
}

class Forecaster {
  readonly canPlace: boolean;
  private readonly podsByNode: Map<string, PodFact[]>;
  private readonly volumeByClaim: Map<string | undefined, VolumeFact>;
  private readonly budgets: Budgets;
  private readonly pinned: VolumeFact[];
  private readonly placements = new Map<PodFact, Placement>();

  constructor(
    private readonly live: Live,
    leavers: readonly Leaver[],
    down: ReadonlySet<string>,
  ) {
    const { nodes, pods, volumes, budgets } = live;
    this.podsByNode = runningPodsByNode(pods.items);
    this.volumeByClaim = new Map(volumes.items.map((volume) => [volume.claim, volume]));
    this.budgets = new Budgets(budgets.items);
    const leaving = new Set(leavers.map(({ node }) => node.name));
    const staying = nodes.items.filter(({ name }) => !leaving.has(name));
    const sized = staying.filter((node): node is SizedNode => node.scheduling !== undefined);
    this.canPlace = nodes.complete && sized.length === staying.length;
    this.pinned = volumes.items.filter(
      (volume) =>
        volume.claim !== undefined &&
        volume.nodeTerms !== undefined &&
        leavers.some(({ node }) => isReachableFrom(volume, node)) &&
        !staying.some((node) => isReachableFrom(volume, node)),
    );
    if (!this.canPlace) return;

    const downNodes = new Set([...down].map((host) => nodes.byHost.get(host)?.name));
    const usable = sized.filter(
      ({ name, state, cordoned }) => state === 'ready' && !cordoned && !downNodes.has(name),
    );
    const room = new Room(usable, this.podsByNode);
    const termsOf = (pod: PodFact): NodeTerms[] =>
      this.volumesOf(pod).flatMap(({ nodeTerms }) => (nodeTerms ? [nodeTerms] : []));
    const moving = leavers.flatMap(({ node }) => this.evictedFrom(node.name)).filter(isRecreated);
    for (const pod of room.inPlacingOrder(moving, termsOf))
      this.placements.set(pod, room.place(pod, termsOf(pod)));
  }

  /** `roomIsAdded`: workers join first, so a pod with no room today may still come back. */
  forecast({ host, node, drained }: Leaver, roomIsAdded: boolean): NodeForecast {
    const evicted = this.evictedFrom(node.name);
    const moves: NodeForecast['moves'] = [];
    const unplaced: NodeForecast['unplaced'] = [];
    for (const pod of evicted.filter(isRecreated)) {
      const placement = this.placements.get(pod) ?? { to: null };
      if ('to' in placement) moves.push({ pod: qualifiedName(pod), to: placement.to });
      else unplaced.push({ pod: qualifiedName(pod), reason: placement.reason });
    }
    const comesBack = (pod: PodFact): boolean =>
      isRecreated(pod) &&
      !this.volumesOf(pod).some((volume) => this.pinned.includes(volume)) &&
      (roomIsAdded || !('reason' in (this.placements.get(pod) ?? {})));
    return {
      host,
      node: node.name,
      drained,
      moves,
      staying: (this.podsByNode.get(node.name)?.length ?? 0) - evicted.length,
      stalls: drained ? this.budgets.stalls(evicted, comesBack) : [],
      losses: [
        ...volumeLosses(
          node,
          this.pinned,
          evicted.flatMap((pod) => this.volumesOf(pod)),
        ),
        ...evicted.filter(({ state }) => state !== 'terminating').flatMap(podLosses),
      ],
      unplaced,
      attached: this.live.attachments.items
        .filter((one) => one.node === node.name)
        .map(({ volume }) => volume),
    };
  }

  evictedFrom(node: string): PodFact[] {
    return (this.podsByNode.get(node) ?? []).filter((pod) => !endsWithNode(pod));
  }

  private volumesOf(pod: PodFact): VolumeFact[] {
    return claimsOf(pod).flatMap((claim) => this.volumeByClaim.get(claim) ?? []);
  }
}

export function joiningWorkers({ events }: Trace): string[] {
  return events.flatMap((event) =>
    event.type === 'joined' && event.role === 'worker' ? [event.host] : [],
  );
}

/** What becomes of the pods on each Node that leaves. Undefined where none does. */
export function forecastDrains(
  cluster: Cluster,
  live: Live,
  trace: Trace,
  down: ReadonlySet<string>,
): DrainForecast | undefined {
  const leavers = leaversOf(cluster, live, trace);
  if (leavers.length === 0) return undefined;
  const forecaster = new Forecaster(live, leavers, down);
  const mountsClaims = leavers.some(({ node }) =>
    forecaster.evictedFrom(node.name).some(({ claims }) => claims),
  );
  const gaps: [EvidenceKind, boolean][] = [
    ['nodes', !forecaster.canPlace],
    ['pods', !live.pods.complete],
    ['budgets', !live.budgets.complete && leavers.some(({ drained }) => drained)],
    ['volumes', !live.volumes.complete && (mountsClaims || !live.pods.complete)],
  ];
  const roomIsAdded = joiningWorkers(trace).length > 0;
  return {
    nodes: leavers.map((leaver) => forecaster.forecast(leaver, roomIsAdded)),
    unseen: gaps.filter(([, isUnseen]) => isUnseen).map(([kind]) => kind),
    notModelled: NOT_MODELLED,
  };
}
