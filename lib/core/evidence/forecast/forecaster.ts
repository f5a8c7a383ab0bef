import type { NodeFact, NodeForecast, NodeTerms, PodFact, VolumeFact } from '../../model';
import type { Live } from '../live';
import { qualifiedName } from '../live/newest';
import { isBefore } from '../time';
import { Budgets } from './budgets';
import { claimsOf, pinnedVolumes, podLosses, volumeLosses } from './losses';
import { isSized, Room, type Placement } from './placement';

const PINNED = 'its volume can be reached from no Node that stays';

/** How long after its grace period a pod may take to go. */
const OVERDUE_MS = 60_000;

const endsWithNode = ({ owner }: PodFact): boolean => owner === 'DaemonSet' || owner === 'Node';
const isRecreated = ({ owner, state }: PodFact): boolean =>
  owner !== undefined && state !== 'terminating';

/** A finalizer holds a pod even after its containers have ended, and the drain waits for it. */
function isStuck(pod: PodFact, seenAt: (pod: PodFact) => string): boolean {
  // Without its time, as in older stored evidence, it cannot be shown to be on its way.
  if (pod.dueAt === undefined) return pod.state === 'terminating';
  return isBefore(pod.dueAt, seenAt(pod), OVERDUE_MS);
}

export interface Leaver {
  host: string;
  node: Pick<NodeFact, 'name' | 'scheduling'>;
  drained: boolean;
  /** It keeps its disk, and serves again. */
  returns?: boolean;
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

export class Forecaster {
  readonly canPlace: boolean;
  private readonly podsByNode: Map<string, PodFact[]>;
  /** Older collect scripts give no phase, so a Released volume may still share a claim's name. */
  private readonly volumesByClaim = new Map<string, VolumeFact[]>();
  private readonly stuck: PodFact[];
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
    for (const volume of volumes.items) {
      const { claim } = volume;
      if (claim)
        this.volumesByClaim.set(claim, [...(this.volumesByClaim.get(claim) ?? []), volume]);
    }
    this.stuck = pods.items.filter((pod) => isStuck(pod, pods.timeOf) && !endsWithNode(pod));
    this.budgets = new Budgets(budgets.items);
    const leaving = new Set(leavers.map(({ node }) => node.name));
    const staying = nodes.items.filter(({ name }) => !leaving.has(name));
    const sized = staying.filter(isSized);
    this.canPlace =
      nodes.complete && staying.every((node) => isSized(node) || node.state !== 'ready');
    this.pinned = pinnedVolumes(
      volumes.items,
      leavers.map(({ node }) => node),
      staying,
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
  forecast({ host, node, drained, returns }: Leaver, roomIsAdded: boolean): NodeForecast {
    const evicted = this.evictedFrom(node.name);
    const moves: NodeForecast['moves'] = [];
    const unplaced: NodeForecast['unplaced'] = [];
    for (const pod of evicted.filter(isRecreated)) {
      const placement = this.placements.get(pod) ?? { to: null };
      if (this.isPinned(pod))
        unplaced.push({ pod: qualifiedName(pod), reason: PINNED, pinned: true });
      else if ('to' in placement) moves.push({ pod: qualifiedName(pod), to: placement.to });
      else
        unplaced.push({
          pod: qualifiedName(pod),
          reason: placement.reason,
          ...(returns && placement.isTied && { pinned: true }),
        });
    }
    const comesBack = (pod: PodFact): boolean =>
      isRecreated(pod) &&
      !this.isPinned(pod) &&
      (roomIsAdded || !('reason' in (this.placements.get(pod) ?? {})));
    const stuck = this.stuck.filter((pod) => drained && pod.node === node.name).map(qualifiedName);
    const losses = [
      ...volumeLosses(
        node,
        this.pinned,
        evicted.flatMap((pod) => this.volumesOf(pod)),
      ),
      ...evicted.filter(({ state }) => state !== 'terminating').flatMap(podLosses),
    ];
    const goesWithItsPod = ({ type }: NodeForecast['losses'][number]): boolean =>
      type === 'bare-pod' || type === 'empty-dir';
    return {
      host,
      node: node.name,
      drained,
      ...(returns && { returns }),
      moves,
      staying: (this.podsByNode.get(node.name)?.length ?? 0) - evicted.length,
      stalls: drained ? this.budgets.stalls(evicted, comesBack) : [],
      ...(stuck.length > 0 && { stuck }),
      losses: returns ? losses.filter(goesWithItsPod) : losses,
      unplaced,
      attached: this.live.attachments.items
        .filter((one) => one.node === node.name)
        .map(({ volume }) => volume),
    };
  }

  evictedFrom(node: string): PodFact[] {
    return (this.podsByNode.get(node) ?? []).filter((pod) => !endsWithNode(pod));
  }

  private isPinned(pod: PodFact): boolean {
    return this.volumesOf(pod).some((volume) => this.pinned.includes(volume));
  }

  private volumesOf(pod: PodFact): VolumeFact[] {
    return claimsOf(pod).flatMap((claim) => this.volumesByClaim.get(claim) ?? []);
  }
}
