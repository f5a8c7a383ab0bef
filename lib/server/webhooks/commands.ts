import type { User } from '@/lib/contract/accounts';
import {
  WEBHOOK_EVENTS,
  type CreatedWebhook,
  type Delivery,
  type NewWebhook,
  type Webhook,
} from '@/lib/contract/webhooks';
import { audit } from '../audit';
import { refuseRemovedCluster } from '../clusters/in-fleet';
import { lockCluster } from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import { seal, unseal } from '../encryption';
import { Refusal, found } from '../errors';
import { TEST_EVENT, bodyOf, type Occurrence } from './payload';
import { getWebhook, presentDelivery } from './queries';
import { newSigningSecret, targetSchema, type Target } from './send';

function record(
  tx: Transaction,
  user: User,
  what: 'created' | 'removed' | 'tested' | 'retried',
  { name, origin, cluster }: Webhook,
): Promise<void> {
  return audit(tx, user, `webhook.${what}`, { clusterId: cluster?.id }, { name, origin });
}

/** A request whose reply was lost is sent again, and each event would then arrive twice. */
async function refuseTwin(tx: Transaction, { name, url, clusterId }: NewWebhook): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('new webhook'))`;
  const alike = await tx.webhook.findMany({ where: { name, clusterId, removedAt: null } });
  if (!alike.some(({ sealed }) => unseal(sealed, targetSchema).url === url)) return;
  throw new Refusal(
    'conflict',
    `There is already a webhook named ${name} with this address. For a new secret, remove it first.`,
  );
}

export function createWebhook(user: User, request: NewWebhook): Promise<CreatedWebhook> {
  const { name, url, format, clusterId } = request;
  const events = WEBHOOK_EVENTS.filter((event) => request.events.includes(event));
  const target: Target = { url, secret: newSigningSecret() };

  return db().$transaction(async (tx) => {
    if (clusterId) {
      // Under the lock, so that a removal at this moment is seen.
      await lockCluster(tx, clusterId);
      await refuseRemovedCluster(clusterId, tx);
    }
    await refuseTwin(tx, request);
    const { id } = await tx.webhook.create({
      data: { name, format, events, clusterId, origin: new URL(url).origin, sealed: seal(target) },
    });
    const webhook = await getWebhook(id, tx);
    await record(tx, user, 'created', webhook);
    return { ...webhook, secret: target.secret };
  });
}

/** The row stays, so that no event that is being written fails for lack of it. Its address goes. */
export function removeWebhook(user: User, id: string): Promise<void> {
  return db().$transaction(async (tx) => {
    const webhook = await getWebhook(id, tx);
    await tx.webhook.update({ where: { id }, data: { removedAt: new Date(), sealed: seal(null) } });
    await record(tx, user, 'removed', webhook);
  });
}

export function testWebhook(user: User, webhookId: string): Promise<Delivery> {
  return db().$transaction(async (tx) => {
    const webhook = await getWebhook(webhookId, tx);
    const occurrence: Occurrence = {
      type: TEST_EVENT,
      at: new Date().toISOString(),
      actor: { id: user.id, name: user.name },
      cluster: webhook.cluster,
      change: null,
      detail: {},
    };
    const body = bodyOf(occurrence, webhook.format);
    const row = await tx.webhookDelivery.create({ data: { webhookId, event: TEST_EVENT, body } });
    await record(tx, user, 'tested', webhook);
    return presentDelivery(row);
  });
}

/** Asks for a try beside the scheduled ones. One that had been given up rejoins the queue for it. */
export function retryDelivery(user: User, webhookId: string, id: string): Promise<Delivery> {
  return db().$transaction(async (tx) => {
    const webhook = await getWebhook(webhookId, tx);
    const { count } = await tx.webhookDelivery.updateMany({
      where: { id, webhookId, status: { not: 'delivered' } },
      data: { status: 'pending', tryNow: true },
    });
    const row = found(
      await tx.webhookDelivery.findUnique({ where: { id, webhookId } }),
      'delivery',
    );
    if (count === 0) throw new Refusal('conflict', 'This delivery has already arrived.');
    await record(tx, user, 'retried', webhook);
    return presentDelivery(row);
  });
}
