import type { User } from '@/lib/contract/accounts';
import type { AddedEvidence, EvidenceQuery, EvidenceSummary } from '@/lib/contract/evidence';
import {
  admitEvidence,
  isFailedLook,
  readEvidence,
  readEvidenceStream,
  type EvidenceRead,
} from '@/lib/core/evidence';
import { EVIDENCE_KINDS, type Observation } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import { PERSON, audit } from '../audit';
import { inventoryRequest, loadCluster, lockCluster } from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import { loadPolicy } from '../review/policy';
import { recheckOpenChanges } from '../review/recheck';
import { presentEntry } from './queries';
import { knownEtcdIds, presentStatus, recordStatus, standingOf } from './status';
import { storable } from './storable';
import { deleteObservations, loadObservations, storeObservations, withId } from './store';
import { superseded } from './superseded';

export type Output = string | AsyncIterable<string | Uint8Array>;

async function read(output: Output, query: EvidenceQuery): Promise<EvidenceRead> {
  const now = new Date().toISOString();
  // Output dated ahead would outrank what follows it.
  const notAhead = (at: string): string => (Date.parse(at) > Date.parse(now) ? now : at);
  const source = { file: query.source, at: notAhead(query.at ?? now) };
  const { observations, warnings } =
    typeof output === 'string'
      ? readEvidence({ content: output, ...source })
      : await readEvidenceStream(output, source);
  return { observations: observations.map((one) => ({ ...one, at: notAhead(one.at) })), warnings };
}

function labelOf(one: Observation): string {
  const prefix = 'cluster' in one && one.cluster === 'events' ? 'events ' : '';
  return isFailedLook(one)
    ? `a failed look at ${prefix}etcd`
    : prefix + EVIDENCE_KINDS[one.kind].label;
}

function summarise(
  { observations, warnings }: EvidenceRead,
  outdated: Set<Observation>,
): EvidenceSummary {
  return {
    read: observations.map((one) => ({
      kind: one.kind,
      label: labelOf(one),
      count: 'items' in one && !isFailedLook(one) ? one.items.length : null,
      at: one.at,
      outdated: outdated.has(one),
    })),
    warnings: warnings.map(({ cause, line }) => ({ cause: storable(cause), line })),
  };
}

/** Throws InputError, before it writes anything, where the output is of another cluster. */
export async function storeEvidence(
  tx: Transaction,
  user: User,
  clusterId: string,
  fresh: EvidenceRead,
  source?: string,
): Promise<AddedEvidence> {
  const cluster = await lockCluster(tx, clusterId);
  const stored = await loadObservations(tx, clusterId);
  const earlier = stored.map(({ observation }) => observation);
  const { request } = await inventoryRequest(cluster, tx);
  const { ids, disproved } = admitEvidence(
    { ...request, evidence: earlier },
    fresh.observations,
    await knownEtcdIds(tx, clusterId),
  );
  const evidence = [...earlier.filter((one) => !disproved.has(one)), ...fresh.observations];
  const report = checkCluster({ ...request, evidence });

  const outdated = new Set([
    ...disproved,
    ...superseded({ ...request, evidence }, report.live.evidence),
  ]);
  const summary = summarise(fresh, outdated);
  const row = await tx.evidence.create({
    data: { clusterId, source, summary, addedById: user.id },
    include: { addedBy: PERSON },
  });
  const kept = fresh.observations.filter((one) => !outdated.has(one));
  await deleteObservations(
    tx,
    stored.filter(({ observation }) => outdated.has(observation)),
  );
  await storeObservations(tx, row, kept.map(withId));
  await recordStatus(tx, clusterId, report, ids);

  const { maxEvidenceAgeMinutes } = await loadPolicy(tx, clusterId);
  const status = presentStatus(standingOf(report), maxEvidenceAgeMinutes);
  const kinds = [...new Set(summary.read.map(({ kind }) => kind))].join(', ');
  await audit(tx, user, 'evidence.added', { clusterId }, { kinds, etcd: status.headline });
  return { ...presentEntry(row), status };
}

/** Stores all that the output shows, or nothing. Throws InputError where it is damaged or foreign. */
export async function addEvidence(
  user: User,
  clusterId: string,
  output: Output,
  query: EvidenceQuery = {},
): Promise<AddedEvidence> {
  await loadCluster(clusterId);
  const fresh = await read(output, query);

  const added = await db().$transaction((tx) =>
    storeEvidence(tx, user, clusterId, fresh, query.source),
  );
  await recheckOpenChanges(clusterId);
  return added;
}

/** For a restore from a snapshot, which changes etcd's ID, and for output that was given in error. */
export async function forgetEvidence(user: User, clusterId: string): Promise<void> {
  await db().$transaction(async (tx) => {
    const { request } = await inventoryRequest(await lockCluster(tx, clusterId), tx);
    const { main: etcdClusterId = null } = await knownEtcdIds(tx, clusterId);
    await tx.observation.deleteMany({ where: { clusterId } });
    await tx.etcdMember.updateMany({
      where: { clusterId, leftAt: null },
      data: { memberId: null, name: null, peerUrl: null },
    });
    await recordStatus(tx, clusterId, checkCluster(request), {});
    await audit(tx, user, 'evidence.forgotten', { clusterId }, { etcdClusterId });
  });
  await recheckOpenChanges(clusterId);
}
