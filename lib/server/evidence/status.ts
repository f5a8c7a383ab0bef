import { clusterStatusSchema, type ClusterStatus } from '@/lib/contract/evidence';
import { oldest } from '@/lib/core/evidence';
import type { ClusterReport, EtcdClusterIds, EtcdReport } from '@/lib/core/model';
import type { Transaction } from '../db/client';
import type { ClusterStatus as StatusRow } from '../db/generated/client';
import { recordMembers } from './members';
import { storable } from './storable';

const COMPARED = ['etcd-members', 'nodes', 'api-servers'];
const HEALTH = ['etcd-members', 'etcd-health'];
const RELIED_ON = [...HEALTH, 'nodes'];

/** The time of the oldest output that health and drift rest on, if that is too old. */
export function staleSince({ live }: ClusterReport): string | undefined {
  const uses = live.evidence.filter(({ kind, stale }) => stale && RELIED_ON.includes(kind));
  return oldest(uses.map(({ at }) => at));
}

type Standing = Omit<StatusRow, 'clusterId' | 'etcdClusterId' | 'eventsClusterId'>;

/** The events etcd takes the green from a healthy main one, once it has been looked at. */
function overall({
  etcd,
  live: { eventsEtcd },
}: ClusterReport): Pick<EtcdReport, 'state' | 'headline'> {
  if (etcd.state !== 'healthy' || !eventsEtcd || eventsEtcd.state === 'healthy') return etcd;
  const headline = `Events etcd, ${eventsEtcd.headline}`;
  if (eventsEtcd.state !== 'unknown') return { state: 'degraded', headline };
  const wasLookedAt = eventsEtcd.members.some(({ healthAt }) => healthAt !== null);
  return wasLookedAt && eventsEtcd.toleratedNow === null ? { state: 'unknown', headline } : etcd;
}

export function standingOf(report: ClusterReport): Standing {
  const { drift, evidence, certificatesExpireAt } = report.live;
  const { state, headline } = overall(report);
  const wasCompared = evidence.some(({ kind, complete }) => complete && COMPARED.includes(kind));
  const driftCount = wasCompared || drift.length > 0 ? drift.length : null;
  function oldestOf(kinds: string[]): Date | null {
    const at = oldest(evidence.filter(({ kind }) => kinds.includes(kind)).map((use) => use.at));
    return at === undefined ? null : new Date(at);
  }
  return {
    etcdState: state,
    headline: storable(headline),
    tolerated: report.etcd.toleratedNow,
    driftCount,
    seenAt: oldestOf(RELIED_ON),
    healthSeenAt: oldestOf(HEALTH),
    driftSeenAt: driftCount === null ? null : oldestOf(COMPARED),
    certsExpireAt: certificatesExpireAt === null ? null : new Date(certificatesExpireAt),
  };
}

const UNSEEN: Standing = {
  etcdState: 'unknown',
  headline: 'Health not seen',
  tolerated: null,
  driftCount: null,
  seenAt: null,
  healthSeenAt: null,
  driftSeenAt: null,
  certsExpireAt: null,
};

export function presentStatus(row: Standing | null, maxAgeMinutes: number): ClusterStatus {
  const { etcdState, headline, tolerated, driftCount, seenAt, healthSeenAt, driftSeenAt } =
    row ?? UNSEEN;
  const isStale = (at: Date): boolean => Date.now() - at.getTime() > maxAgeMinutes * 60_000;
  const ageOf = (at: Date | null): ClusterStatus['healthSeen'] =>
    at && { at: at.toISOString(), stale: isStale(at) };
  return {
    state: clusterStatusSchema.shape.state.parse(etcdState),
    headline,
    tolerated,
    drift: driftCount,
    certificatesExpireAt: row?.certsExpireAt?.toISOString() ?? null,
    healthSeen: ageOf(healthSeenAt),
    driftSeen: ageOf(driftSeenAt),
    seenAt: seenAt?.toISOString() ?? null,
    stale: seenAt !== null && isStale(seenAt),
  };
}

export async function knownEtcdIds(tx: Transaction, clusterId: string): Promise<EtcdClusterIds> {
  const row = await tx.clusterStatus.findUnique({ where: { clusterId } });
  return { main: row?.etcdClusterId ?? undefined, events: row?.eventsClusterId ?? undefined };
}

/** Stores what lists and the history need of a report. The caller holds the cluster's lock. */
export async function recordStatus(
  tx: Transaction,
  clusterId: string,
  report: ClusterReport,
  ids?: EtcdClusterIds,
): Promise<void> {
  const data = {
    ...standingOf(report),
    ...(ids && { etcdClusterId: ids.main ?? null, eventsClusterId: ids.events ?? null }),
  };
  await tx.clusterStatus.upsert({
    where: { clusterId },
    create: { clusterId, ...data },
    update: data,
  });
  await recordMembers(tx, clusterId, report);
}
