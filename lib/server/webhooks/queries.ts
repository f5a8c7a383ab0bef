import type { Page, PageQuery } from '@/lib/contract/common';
import { webhookSchema, type Delivery, type Webhook } from '@/lib/contract/webhooks';
import { db, type Transaction } from '../db/client';
import type { Prisma, WebhookDelivery } from '../db/generated/client';
import { found } from '../errors';
import { belowNumber, toPage } from '../paging';

const WITH = {
  cluster: { select: { id: true, name: true } },
  _count: { select: { deliveries: { where: { status: 'pending' } } } },
} as const;
type WebhookRow = Prisma.WebhookGetPayload<{ include: typeof WITH }>;

export function presentDelivery(row: WebhookDelivery): Delivery {
  const { id, event, status, attempts, lastResult, body } = row;
  return {
    id,
    event,
    status,
    attempts,
    createdAt: row.createdAt.toISOString(),
    lastAttemptAt: row.lastAttemptAt?.toISOString() ?? null,
    lastResult,
    nextAttemptAt: status === 'pending' ? row.nextAttemptAt.toISOString() : null,
    body,
  };
}

/** The schema drops the columns that are not for showing. */
async function present(row: WebhookRow, tx: Transaction = db()): Promise<Webhook> {
  const last = await tx.webhookDelivery.findFirst({
    where: { webhookId: row.id },
    orderBy: { number: 'desc' },
  });
  const lastDelivery = last && presentDelivery(last);
  return webhookSchema.parse({ ...row, lastDelivery, waiting: row._count.deliveries });
}

export async function getWebhook(id: string, tx: Transaction = db()): Promise<Webhook> {
  const row = await tx.webhook.findUnique({ where: { id, removedAt: null }, include: WITH });
  return present(found(row, 'webhook'), tx);
}

export async function listWebhooks(query: PageQuery): Promise<Page<Webhook>> {
  const rows = await db().webhook.findMany({
    where: { removedAt: null, number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    include: WITH,
  });
  const page = toPage(
    rows,
    query,
    ({ number }) => number,
    (row) => present(row),
  );
  return { ...page, items: await Promise.all(page.items) };
}

export async function listDeliveries(webhookId: string, query: PageQuery): Promise<Page<Delivery>> {
  await getWebhook(webhookId);
  const rows = await db().webhookDelivery.findMany({
    where: { webhookId, number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
  });
  return toPage(rows, query, ({ number }) => number, presentDelivery);
}
