import type { ClusterRequest } from '@/lib/core/model';
import { db, type Transaction } from '../db/client';
import { loadObservations } from '../evidence/store';
import { loadPolicy } from '../review/policy';
import { inventoryRequest, type ClusterRow, type StoredRevision } from './inventories';

export interface LiveRequest {
  request: ClusterRequest;
  revision: StoredRevision;
  /** Two requests with the same key give the same report, and the same plan for a change. */
  key: string;
}

/** The cluster as the core takes it: the revision in force, its evidence, and the time. */
export async function clusterRequest(
  cluster: ClusterRow,
  tx: Transaction = db(),
): Promise<LiveRequest> {
  const { request, revision } = await inventoryRequest(cluster, tx);
  const stored = await loadObservations(tx, cluster.id);
  const { maxEvidenceAgeMinutes: maxAge } = await loadPolicy(tx, cluster.id);
  const now = new Date();
  // The time matters only by what it has made stale.
  const seen = stored.map(({ id, observation }) => [
    id,
    now.getTime() - Date.parse(observation.at) > maxAge * 60_000,
  ]);
  const { tag, treatAs, inventoryPath } = cluster;
  return {
    request: {
      ...request,
      evidence: stored.map(({ observation }) => observation),
      now: now.toISOString(),
      maxEvidenceAgeMinutes: maxAge,
    },
    revision,
    key: JSON.stringify([revision.id, tag, treatAs, inventoryPath, maxAge, seen]),
  };
}
