// The fleet page reads stored summaries: no inventory, no evidence and no closed change.
import type { User } from '@/lib/contract/accounts';
import type { ClusterSummary } from '@/lib/contract/clusters';
import type { Page, PageQuery } from '@/lib/contract/common';
import { failuresTolerated } from '@/lib/core/inventory';
import { DEFAULT_MAX_EVIDENCE_AGE_MINUTES } from '@/lib/core/model';
import { OPEN } from '../changes/queries';
import { db } from '../db/client';
import { presentStatus } from '../evidence/status';
import { afterText, toPage } from '../paging';
import { clusterFilter } from '../permissions';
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

export async function listClusters(user: User, query: PageQuery): Promise<Page<ClusterSummary>> {
  const rows = await db().cluster.findMany({
    where: { id: clusterFilter(user), name: afterText(query) },
    orderBy: { name: 'asc' },
    take: query.limit + 1,
    include: {
      status: true,
      policy: true,
      _count: { select: { etcdMembers: { where: { leftAt: null } } } },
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
    (row) => row.name,
    (row) => ({
      ...presentCluster(row),
      hostCount: revisions.get(row.id)?.hostCount ?? 0,
      etcdMembers: row._count.etcdMembers,
      tolerated: failuresTolerated(row._count.etcdMembers),
      openChanges: open.get(row.id) ?? 0,
      status: presentStatus(
        row.status,
        row.policy?.maxEvidenceAgeMinutes ?? DEFAULT_MAX_EVIDENCE_AGE_MINUTES,
      ),
      nextWindow: windows.get(row.id) ?? null,
    }),
  );
}
