import type { User } from '@/lib/contract/accounts';
import type { AddedEvidence, EvidenceQuery, EvidenceSummary } from '@/lib/contract/evidence';
import { checkCluster, readEvidence, readEvidenceStream, refuseForeignEvidence } from '@/lib/core';
import type { EvidenceRead } from '@/lib/core/evidence';
import { EVIDENCE_KINDS, type Observation } from '@/lib/core/model/evidence';
import { PERSON, audit } from '../audit';
import { inventoryRequest, loadCluster, lockCluster } from '../clusters/inventories';
import { db } from '../db/client';
import { loadPolicy } from '../review/policy';
import { recheckOpenChanges } from '../review/recheck';
import { refuseStrangers } from './foreign';
import { presentEntry } from './queries';
import { knownEtcdIds, presentStatus, recordStatus, standingOf } from './status';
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

function summarise(
  { observations, warnings }: EvidenceRead,
  outdated: Set<Observation>,
): EvidenceSummary {
  return {
    read: observations.map((one) => ({
      kind: one.kind,
      label: `${'cluster' in one && one.cluster === 'events' ? 'events ' : ''}${EVIDENCE_KINDS[one.kind].label}`,
      count: 'items' in one ? one.items.length : null,
      at: one.at,
      outdated: outdated.has(one),
    })),
    // A warning may quote the output, and Postgres stores neither of these in JSON.
    warnings: warnings.map(({ cause, line }) => ({
      cause: cause.replace(/[\0\p{Cs}]/gu, '\uFFFD'),
      line,
    })),
  };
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

  const added = await db().$transaction(async (tx) => {
    const cluster = await lockCluster(tx, clusterId);
    const ids = refuseForeignEvidence(fresh.observations, await knownEtcdIds(tx, clusterId));
    const stored = await loadObservations(tx, clusterId);
    const earlier = stored.map(({ observation }) => observation);
    const evidence = [...earlier, ...fresh.observations];
    const report = checkCluster({ ...(await inventoryRequest(cluster, tx)).request, evidence });
    refuseStrangers(fresh.observations, earlier, report.hosts);

    const outdated = superseded(evidence, report.live.evidence);
    const summary = summarise(fresh, outdated);
    const row = await tx.evidence.create({
      data: { clusterId, source: query.source, summary, addedById: user.id },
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
  });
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
