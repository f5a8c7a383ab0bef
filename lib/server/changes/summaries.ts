import type { User } from '@/lib/contract/accounts';
import type { ChangeQuery, ChangeSummary } from '@/lib/contract/changes';
import type { Page } from '@/lib/contract/common';
import { staleness, SUBMITTED, type ClusterBasis } from '@/lib/core/carry';
import { verdictSchema } from '@/lib/core/model';
import { PERSON } from '../audit';
import { basisWith, revisionsInForce } from '../clusters/inventories';
import { db } from '../db/client';
import { ChangeStatus, type Prisma } from '../db/generated/client';
import { belowNumber, toPage } from '../paging';
import { clusterFilter } from '../permissions';
import { CLOSED, statusOf, storedStatus, type ChangeRow } from './store';

/** Not `notIn`, which would read every closed change for want of an index. */
export const OPEN: Prisma.ChangeWhereInput = {
  status: { in: Object.values(ChangeStatus).filter((status) => !CLOSED.includes(status)) },
};

export type ListedRow = Omit<ChangeRow, 'draft'>;

export const LISTED = {
  omit: { draft: true },
  include: { cluster: true, author: PERSON },
} as const;

export const SUMMARISED_REVISION = {
  omit: { text: true, draft: true, finalInventory: true, hosts: true },
  include: {
    base: { select: { number: true, checksum: true, settings: true } },
    raised: { orderBy: { position: 'asc' } },
  },
} as const;

interface Standing {
  /** A draft has none, whatever was submitted before. */
  newest: Prisma.PlanRevisionGetPayload<typeof SUMMARISED_REVISION> | undefined;
  /** The cluster as it stands to `newest`. */
  basis: ClusterBasis | undefined;
  reviewOwed: boolean;
}

export function summaryOf(row: ListedRow, { newest, basis, reviewOwed }: Standing): ChangeSummary {
  const awaitsRun = newest && basis && SUBMITTED.includes(statusOf(row));
  return {
    id: row.id,
    number: row.number,
    title: row.title,
    status: statusOf(row),
    cluster: { id: row.cluster.id, name: row.cluster.name },
    author: row.author,
    revision: row.revision,
    verdict: newest ? verdictSchema.parse(newest.verdict) : null,
    stale: awaitsRun
      ? [
          ...staleness({ ...newest, ...newest.base }, basis),
          ...newest.raised.map(({ cause }) => ({ code: 'new-finding', cause })),
        ]
      : [],
    inventoryState: (awaitsRun && basis.inventoryState) || null,
    windowStart: newest?.windowStart?.toISOString() ?? null,
    reviewOwed,
    updatedAt: row.updatedAt.toISOString(),
  };
}

/** Looks up the newest revisions of these changes together, and presents any of them. */
export async function summariser(rows: ListedRow[]): Promise<(row: ListedRow) => ChangeSummary> {
  const submitted = rows.filter(({ status }) => status !== 'draft').map(({ id }) => id);
  const [revisions, inventories, owed] = await Promise.all([
    db().planRevision.findMany({ where: { changeId: { in: submitted } }, ...SUMMARISED_REVISION }),
    revisionsInForce(rows.map(({ cluster }) => cluster)),
    db().breakGlass.findMany({
      where: { changeId: { in: rows.map(({ id }) => id) }, review: null },
      select: { changeId: true },
    }),
  ]);

  return (row) => {
    const newest = revisions.find(
      ({ changeId, number }) => changeId === row.id && number === row.revision,
    );
    const inForce = inventories.get(row.clusterId);
    return summaryOf(row, {
      newest,
      basis: newest && inForce && basisWith(row.cluster, inForce, newest),
      reviewOwed: owed.some(({ changeId }) => changeId === row.id),
    });
  };
}

export async function listChanges(query: ChangeQuery, reader: User): Promise<Page<ChangeSummary>> {
  const { cluster, status, pullRequest } = query;
  const rows = await db().change.findMany({
    where: {
      AND: [{ clusterId: cluster }, { clusterId: clusterFilter(reader) }],
      number: belowNumber(query),
      ...(pullRequest && { target: { pullRequest } }),
      ...(status === 'open' ? OPEN : { status: status && storedStatus(status) }),
    },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    ...LISTED,
  });
  return toPage(rows, query, (row) => row.number, await summariser(rows));
}
