// The fleet page reads stored summaries: no inventory, no evidence and no closed change.
import type { User } from '@/lib/contract/accounts';
import type { ClusterQuery, ClusterSummary } from '@/lib/contract/clusters';
import type { Page } from '@/lib/contract/common';
import { failuresTolerated } from '@/lib/core/inventory';
import { DEFAULT_MAX_EVIDENCE_AGE_MINUTES } from '@/lib/core/model';
import { OPEN } from '../changes/queries';
import { db } from '../db/client';
import { presentStatus } from '../evidence/status';
import { afterText, toPage } from '../paging';
import { clusterFilter } from '../permissions';
import { IN_FLEET } from './in-fleet';
import { revisionsInForce } from './inventories';
import { presentCluster } from './queries';

interface WindowRow {
  clusterId: string;
  id: string;
  number: number;
  title: string;
  windowStart: Date;
  windowEnd: Date;
}

async function nextWindows(
  clusterIds: string[],
): Promise<Map<string, ClusterSummary['nextWindow']>> {
  const rows = await db().$queryRaw<WindowRow[]>`
    SELECT DISTINCT ON (c."clusterId") c."clusterId", c.id, c.number, c.title, p."windowStart", p."windowEnd"
    FROM "Change" c JOIN "PlanRevision" p ON p."changeId" = c.id AND p.number = c.revision
    WHERE c."clusterId" = ANY(${clusterIds}::text[])
      AND c.status IN ('in_review', 'approved', 'running') AND p."windowEnd" > now()
    ORDER BY c."clusterId", p."windowStart", c.number`;
  return new Map(
    rows.map(({ clusterId, windowStart, windowEnd, ...change }) => [
      clusterId,
      { change, start: windowStart.toISOString(), end: windowEnd.toISOString() },
    ]),
  );
}

async function openCounts(clusterIds: string[]): Promise<Map<string, number>> {
  const rows = await db().change.groupBy({
    by: 'clusterId',
    where: { clusterId: { in: clusterIds }, ...OPEN },
    _count: true,
  });
  return new Map(rows.map(({ clusterId, _count }) => [clusterId, _count]));
}

const ARCHIVED = { removedAt: { not: null }, erased: false } as const;

export function countArchived(user: User): Promise<number> {
  return db().cluster.count({ where: { id: clusterFilter(user), ...ARCHIVED } });
}

export async function listClusters(user: User, query: ClusterQuery): Promise<Page<ClusterSummary>> {
  // Archived clusters can share a name, so it cannot be their cursor.
  const key = query.archived ? 'id' : 'name';
  const rows = await db().cluster.findMany({
    where: {
      AND: [{ id: clusterFilter(user) }, { [key]: afterText(query) }],
      ...(query.archived ? ARCHIVED : IN_FLEET),
    },
    orderBy: { [key]: 'asc' },
    take: query.limit + 1,
    include: {
      status: true,
      policy: true,
      etcdMembers: { where: { leftAt: null }, select: { host: true } },
    },
  });
  const ids = rows.map(({ id }) => id);
  const [revisions, windows, open] = await Promise.all([
    revisionsInForce(rows),
    nextWindows(ids),
    openCounts(ids),
  ]);
  return toPage(
    rows,
    query,
    (row) => row[key],
    (row) => ({
      ...presentCluster(row),
      hostCount: revisions.get(row.id)?.hostCount ?? 0,
      etcdMembers: row.etcdMembers.length,
      tolerated: failuresTolerated(row.etcdMembers.length),
      openChanges: open.get(row.id) ?? 0,
      status: presentStatus(
        row.status,
        row.policy?.maxEvidenceAgeMinutes ?? DEFAULT_MAX_EVIDENCE_AGE_MINUTES,
      ),
      nextWindow: windows.get(row.id) ?? null,
    }),
  );
}
