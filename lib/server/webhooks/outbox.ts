import { webhookEventSchema, webhookFormatSchema } from '@/lib/contract/webhooks';
import { EVENT_NAMES, presentEvent } from '../audit/queries';
import type { Transaction } from '../db/client';
import { bodyOf } from './payload';

/** In the event's own transaction, so that nothing undone is announced and nothing done is missed. */
export async function queueDeliveries(
  tx: Transaction,
  { id, action, clusterId }: { id: bigint; action: string; clusterId?: string },
): Promise<void> {
  const type = webhookEventSchema.safeParse(action).data;
  if (!type) return;
  const webhooks = await tx.webhook.findMany({
    where: {
      removedAt: null,
      events: { has: type },
      OR: [{ clusterId: null }, { clusterId: clusterId ?? null }],
    },
    select: { id: true, format: true },
  });
  if (webhooks.length === 0) return;

  const row = await tx.auditEvent.findUniqueOrThrow({
    where: { id },
    include: { ...EVENT_NAMES, change: { select: { id: true, number: true, title: true } } },
  });
  const occurrence = { ...presentEvent(row), type, change: row.change };
  await tx.webhookDelivery.createMany({
    data: webhooks.map((webhook) => ({
      webhookId: webhook.id,
      event: type,
      body: bodyOf(occurrence, webhookFormatSchema.parse(webhook.format)),
    })),
  });
}
