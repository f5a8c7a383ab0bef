import { auditEventSchema, type AuditEvent } from '@/lib/contract/accounts';
import type { Page, PageQuery, Person } from '@/lib/contract/common';
import { db, type Transaction } from './db/client';
import { belowNumber, toPage } from './paging';

export const PERSON = { select: { id: true, name: true } } as const;

type Thing =
  | 'user'
  | 'token'
  | 'webhook'
  | 'cluster'
  | 'inventory'
  | 'evidence'
  | 'policy'
  | 'freeze'
  | 'change'
  | 'run'
  | 'bundle';

/** What was acted on, then what happened to it: `change.approved`. */
type Action = `${Thing}.${string}`;

export interface Subject {
  clusterId?: string;
  changeId?: string;
}

/** Call this inside the transaction that makes the change. `detail` never holds a secret. */
export async function audit(
  tx: Transaction,
  actor: Person | null,
  action: Action,
  subject: Subject,
  detail: AuditEvent['detail'] = {},
): Promise<void> {
  await tx.auditEvent.create({ data: { actorId: actor?.id, action, ...subject, detail } });
}

export async function listAuditEvents(
  subject: Subject,
  query: PageQuery,
): Promise<Page<AuditEvent>> {
  const rows = await db().auditEvent.findMany({
    where: { ...subject, id: belowNumber(query) },
    orderBy: { id: 'desc' },
    take: query.limit + 1,
    include: {
      actor: PERSON,
      cluster: { select: { id: true, name: true } },
      change: { select: { id: true, number: true } },
    },
  });
  return toPage(
    rows,
    query,
    (row) => row.id,
    ({ id, at, actor, action, cluster, change, detail }) => ({
      id: String(id),
      at: at.toISOString(),
      actor,
      action,
      cluster,
      change,
      detail: auditEventSchema.shape.detail.parse(detail),
    }),
  );
}
