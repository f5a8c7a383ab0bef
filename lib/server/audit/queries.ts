import { auditEventSchema, type AuditEvent, type User } from '@/lib/contract/accounts';
import type { AuditFilter } from '@/lib/contract/audit';
import type { Page, PageQuery } from '@/lib/contract/common';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { belowNumber, toPage } from '../paging';
import { canReadAudit, clusterFilter } from '../permissions';

export const PERSON = { select: { id: true, name: true } } as const;

export const EVENT_NAMES = {
  actor: PERSON,
  cluster: { select: { id: true, name: true } },
  change: { select: { id: true, number: true } },
} as const;

export type EventFilter = Prisma.AuditEventWhereInput;
type Row = Prisma.AuditEventGetPayload<{ include: typeof EVENT_NAMES }>;

export function presentEvent({ id, at, actor, action, cluster, change, detail }: Row): AuditEvent {
  return {
    id: String(id),
    at: at.toISOString(),
    actor,
    action,
    cluster,
    change,
    detail: auditEventSchema.shape.detail.parse(detail),
  };
}

/** The admin of a cluster reads that cluster's events only. */
export function eventFilter(user: User, filter: AuditFilter): EventFilter {
  const { actor, action, cluster, change, from, to } = filter;
  const end = to && (to.includes('T') ? to : `${to}T23:59:59.999Z`);
  return {
    AND: [{ clusterId: clusterFilter(user, canReadAudit) }, { clusterId: cluster }],
    actorId: actor,
    changeId: change,
    action: !action || action.includes('.') ? action : { startsWith: `${action}.` },
    at: { gte: from ? new Date(from) : undefined, lte: end ? new Date(end) : undefined },
  };
}

export async function listAuditEvents(
  filter: EventFilter,
  query: PageQuery,
): Promise<Page<AuditEvent>> {
  const rows = await db().auditEvent.findMany({
    where: { ...filter, id: belowNumber(query) },
    orderBy: { id: 'desc' },
    take: query.limit + 1,
    include: EVENT_NAMES,
  });
  return toPage(rows, query, (row) => row.id, presentEvent);
}

/** Every action that has occurred. It hops along the index, so history does not slow it. */
export async function listActions(): Promise<string[]> {
  const rows = await db().$queryRaw<{ action: string }[]>`
    WITH RECURSIVE seen(action) AS (
      SELECT min(action) FROM "AuditEvent"
      UNION ALL
      SELECT (SELECT min(action) FROM "AuditEvent" WHERE action > seen.action)
      FROM seen WHERE seen.action IS NOT NULL
    )
    SELECT action FROM seen WHERE action IS NOT NULL`;
  return rows.map(({ action }) => action);
}
