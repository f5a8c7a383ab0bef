import type { NodeFact, NodeForecast, PodFact, VolumeFact } from '../../model';
import { qualifiedName } from '../live/newest';
import { meetsSomeTerm } from './selectors';

type Loss = NodeForecast['losses'][number];

/** Paths that pods mount to reach the machine, not to keep data on it. */
const SYSTEM_PATH =
  /^\/($|(dev|proc|sys|run|etc|lib|usr|boot|var\/(run|log)|var\/lib\/(kubelet|containerd|docker))(\/|$))/;

export function claimsOf({ namespace, claims = [] }: PodFact): string[] {
  return claims.map((name) => qualifiedName({ namespace, name }));
}

function isReachableFrom(
  { nodeTerms }: VolumeFact,
  { name, scheduling }: Pick<NodeFact, 'name' | 'scheduling'>,
): boolean {
  const labels = scheduling?.labels ?? { 'kubernetes.io/hostname': name };
  return nodeTerms === undefined || meetsSomeTerm(name, labels, nodeTerms);
}

const WIDER_THAN_A_NODE = /[/.](zone|region)$/;

/** A cloud disk is tied to its zone, and outlives every Node there. */
function isOfZone({ onNodeDisk, nodeTerms = [] }: VolumeFact): boolean {
  const requirements = nodeTerms.flatMap(({ matchExpressions = [], matchFields = [] }) => [
    ...matchExpressions,
    ...matchFields,
  ]);
  return !onNodeDisk && requirements.every(({ key }) => WIDER_THAN_A_NODE.test(key));
}

/** A bound volume on the Node's own disk. */
export function isOnNode(volume: VolumeFact, node: Pick<NodeFact, 'name' | 'scheduling'>): boolean {
  const isLocal = volume.claim !== undefined && volume.nodeTerms !== undefined && !isOfZone(volume);
  return isLocal && isReachableFrom(volume, node);
}

/** The bound volumes that only leaving Nodes can reach. */
export function pinnedVolumes(
  volumes: readonly VolumeFact[],
  leaving: readonly Pick<NodeFact, 'name' | 'scheduling'>[],
  staying: readonly NodeFact[],
): VolumeFact[] {
  return volumes.filter(
    (volume) =>
      leaving.some((node) => isOnNode(volume, node)) &&
      !staying.some((node) => isReachableFrom(volume, node)),
  );
}

export function podLosses(pod: PodFact): Loss[] {
  const name = qualifiedName(pod);
  const paths = (pod.hostPaths ?? []).filter((path) => !SYSTEM_PATH.test(path));
  const losses: Loss[] = [];
  if (pod.owner === undefined)
    losses.push({ type: 'bare-pod', name, detail: 'no controller will recreate it' });
  if (paths.length > 0)
    losses.push({ type: 'host-path', name, detail: `hostPath ${paths.join(', ')}` });
  if (pod.emptyDirs)
    losses.push({ type: 'empty-dir', name, detail: `emptyDir ${pod.emptyDirs.join(', ')}` });
  return losses;
}

export function volumeLosses(
  node: Pick<NodeFact, 'name' | 'scheduling'>,
  pinned: readonly VolumeFact[],
  mounted: readonly VolumeFact[],
): Loss[] {
  const unpinned = mounted.filter(({ onNodeDisk, nodeTerms }) => onNodeDisk && !nodeTerms);
  return [...pinned.filter((volume) => isReachableFrom(volume, node)), ...new Set(unpinned)].map(
    (volume) => ({
      type: 'local-volume',
      name: volume.claim ?? volume.name,
      detail: `its volume ${volume.name} can be reached from no other Node`,
    }),
  );
}
