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

/** The time matters by what it has made stale, and to the hour for certificates that expire. */
export function requestKey(
  cluster: ClusterRow,
  observations: { id: string; at: Date }[],
  maxAgeMinutes: number,
  now = new Date(),
): string {
  const isStale = (at: Date): boolean => now.getTime() - at.getTime() > maxAgeMinutes * 60_000;
  const seen = observations.map(({ id, at }) => [id, isStale(at)]);
  return JSON.stringify([cluster, maxAgeMinutes, seen, now.toISOString().slice(0, 13)]);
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
  const seen = stored.map(({ id, observation }) => ({ id, at: new Date(observation.at) }));
  return {
    request: {
      ...request,
      evidence: stored.map(({ observation }) => observation),
      now: now.toISOString(),
      maxEvidenceAgeMinutes: maxAge,
    },
    revision,
    key: requestKey(cluster, seen, maxAge, now),
  };
}
