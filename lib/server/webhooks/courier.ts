// Every instance empties the outbox. A delivery arrives at least once, and keeps its ID on each try.
import { databaseAnswers, db } from '../db/client';
import { unseal } from '../encryption';
import { log, logError } from '../log';
import { TIMEOUT_SECONDS, send, targetSchema } from './send';

const POLL_MS = 1_000;
/** After this long, another instance takes over from one that died while sending. */
const LEASE_SECONDS = 6 * TIMEOUT_SECONDS;
export const RETRY_SECONDS = [10, 60, 300, 1_800, 7_200, 21_600, 43_200];

interface Claimed {
  id: string;
  body: string;
  attempts: number;
}

async function claimNext(webhookId: string): Promise<Claimed | undefined> {
  const [claimed] = await db().$queryRaw<Claimed[]>`
    UPDATE "WebhookDelivery"
    SET attempts = attempts + 1, "lastAttemptAt" = now(),
      "nextAttemptAt" = now() + make_interval(secs => ${LEASE_SECONDS})
    WHERE id = (
      SELECT id FROM "WebhookDelivery"
      WHERE "webhookId" = ${webhookId} AND status = 'pending' AND "nextAttemptAt" <= now()
      ORDER BY number LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    RETURNING id, body, attempts`;
  return claimed;
}

async function attempt(webhookId: string, { id, body, attempts }: Claimed): Promise<void> {
  const webhook = await db().webhook.findUniqueOrThrow({ where: { id: webhookId } });
  const { delivered, result } = webhook.removedAt
    ? { delivered: false, result: 'The webhook was removed' }
    : await send(unseal(webhook.sealed, targetSchema), id, body);

  const wait = webhook.removedAt ? undefined : RETRY_SECONDS[attempts - 1];
  const unfinished = wait === undefined ? 'failed' : 'pending';
  await db().webhookDelivery.updateMany({
    where: { id, attempts },
    data: {
      status: delivered ? 'delivered' : unfinished,
      lastResult: result,
      nextAttemptAt: new Date(Date.now() + (wait ?? 0) * 1000),
    },
  });
  log[delivered ? 'info' : 'warn']({ webhookId, delivery: id, attempts, result }, 'Webhook called');
}

async function drain(webhookId: string): Promise<void> {
  for (let next; (next = await claimNext(webhookId));) await attempt(webhookId, next);
}

/** Webhooks are served side by side, so a slow receiver delays only its own. `busy` are left alone. */
export async function deliverDue(busy = new Set<string>()): Promise<void> {
  const due = await db().$queryRaw<{ id: string }[]>`
    SELECT DISTINCT "webhookId" AS id FROM "WebhookDelivery"
    WHERE status = 'pending' AND "nextAttemptAt" <= now()`;
  const drains = due
    .filter(({ id }) => !busy.has(id))
    .map(({ id }) => {
      busy.add(id);
      return drain(id).finally(() => busy.delete(id));
    });
  await Promise.all(drains);
}

export function startCourier(stopping: AbortSignal): void {
  const busy = new Set<string>();
  const timer = setInterval(() => {
    deliverDue(busy).catch(async (error: unknown) => {
      if (await databaseAnswers()) logError('Webhooks could not be sent', error);
    });
  }, POLL_MS);
  stopping.addEventListener('abort', () => clearInterval(timer));
}
