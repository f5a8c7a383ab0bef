import type { EtcdClusterName } from '../inventory';
import { InputError, type EtcdClusterIds, type EtcdObservation, type Observation } from '../model';

export function isOfEtcd(observation: Observation): observation is EtcdObservation {
  return 'cluster' in observation;
}

/** Output that names no port is taken for the main cluster's, unless its ID says otherwise. */
export function etcdClusterFor(one: EtcdObservation, ids: EtcdClusterIds): EtcdClusterName {
  if (one.clusterId !== undefined && one.clusterId === ids.events) return 'events';
  return one.cluster ?? 'main';
}

/**
 * Throws InputError where an observation's etcd cluster ID is not the one in `known`, or where two
 * observations disagree. Answers the IDs to remember. Only etcdctl's JSON output carries an ID.
 */
export function refuseForeignEvidence(
  observations: readonly Observation[],
  known: EtcdClusterIds = {},
): EtcdClusterIds {
  const ids = { ...known };
  const identified = observations.filter(isOfEtcd).filter(({ clusterId }) => clusterId);
  const placed = identified.filter(({ cluster }) => cluster !== null);
  for (const one of [...placed, ...identified.filter(({ cluster }) => cluster === null)]) {
    const which = etcdClusterFor(one, ids);
    // An alarm list alone does not say which of the two clusters it is from.
    if (one.cluster !== null || one.kind !== 'etcd-alarms') ids[which] ??= one.clusterId;
    if (ids[which] === undefined || ids[which] === one.clusterId) continue;
    throw new InputError({
      cause: `This evidence is from another cluster: its ${which === 'events' ? 'events ' : ''}etcd has the ID ${one.clusterId}, and other evidence gave ${ids[which]}. Check on which host it was collected. A restore from a snapshot also changes the ID; after one, drop the earlier evidence.`,
    });
  }
  return ids;
}
