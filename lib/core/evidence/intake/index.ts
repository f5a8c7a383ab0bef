import { describeCluster, findRelease } from '../../inventory';
import {
  EVIDENCE_KINDS,
  InputError,
  listed,
  type ClusterRequest,
  type EtcdClusterIds,
  type Observation,
} from '../../model';
import { etcdClusterFor, isOfEtcd, refuseForeignEvidence } from '../cluster-ids';
import { machinesIn, Origins } from './origin';

export interface Admission {
  /** Those to remember: an ID counts once it has come with a host of the inventory. */
  ids: EtcdClusterIds;
  /** Earlier output that named no host, and that the new output shows to be another cluster's. */
  disproved: Set<Observation>;
}

/** `evidence` is all that there is: one output may vouch for another, in any order. */
export function originsOf({ inventory, tag, treatAs, evidence = [] }: ClusterRequest): Origins {
  return new Origins(describeCluster(inventory, findRelease(tag, treatAs)), evidence);
}

/** Throws InputError where one of these matches no host of the inventory. */
export function refuseStrangers(origins: Origins, observations: readonly Observation[]): void {
  const foreign = observations.find((one) => origins.of(one) === 'foreign');
  if (!foreign) return;
  const what = `${EVIDENCE_KINDS[foreign.kind].label} (${listed(machinesIn(foreign))})`;
  const advice = isOfEtcd(foreign)
    ? 'Check on which host it was collected. If it is this cluster’s, set `ip` on the etcd hosts.'
    : 'Check with which kubeconfig it was collected. If it is this cluster’s, give `kubectl get nodes -o wide` with it, and check each host’s `ip`.';
  throw new InputError({
    cause: `This evidence seems to be from another cluster: no host of the inventory matches the ${what}. ${advice}`,
  });
}

function idsThat(ids: EtcdClusterIds, holds: (id: string) => boolean): EtcdClusterIds {
  return Object.fromEntries(Object.entries(ids).filter(([, id]) => id && holds(id)));
}

/**
 * Decides whether `added` may join the request's evidence. Throws InputError where it matches no
 * host of the inventory, or carries another etcd cluster ID than the one that is known.
 */
export function admitEvidence(
  request: ClusterRequest,
  added: readonly Observation[],
  known: EtcdClusterIds = {},
): Admission {
  const { evidence: earlier = [] } = request;
  const evidence = [...earlier, ...added];
  const origins = originsOf({ ...request, evidence });
  refuseStrangers(origins, added);

  const proofs = evidence
    .filter(isOfEtcd)
    .filter((one) => one.clusterId && origins.of(one) === 'ours');
  const isProven = (id: string): boolean => proofs.some(({ clusterId }) => clusterId === id);
  const settled = new Set(proofs.map((one) => etcdClusterFor(one, known)));
  const doubtful = earlier
    .filter(isOfEtcd)
    .filter(({ clusterId }) => clusterId && !isProven(clusterId))
    .filter((one) => settled.has(etcdClusterFor(one, known)));
  const disproved = new Set<Observation>(doubtful);

  const trusted = idsThat(known, (id) => doubtful.every(({ clusterId }) => clusterId !== id));
  const ids = refuseForeignEvidence(
    evidence.filter((one) => !disproved.has(one)),
    trusted,
  );
  const isKept = (id: string): boolean => isProven(id) || Object.values(trusted).includes(id);
  return { ids: idsThat(ids, isKept), disproved };
}
