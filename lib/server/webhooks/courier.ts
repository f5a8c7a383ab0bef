// Every instance empties the outbox. A delivery arrives at least once, and keeps its ID on each try.
// Each webhook is a queue: only its oldest pending delivery is ever sent, so they arrive in order.
import { databaseAnswers, db, takeTurns } from '../db/client';
import { unseal } from '../encryption';
import { log, logError } from '../log';
import { TIMEOUT_SECONDS, send, targetSchema } from './send';

const POLL_MS = 1_000;
/** After this long, another instance takes over from one that died while sending. */
const LEASE_SECONDS = 6 * TIMEOUT_SECONDS;
export const RETRY_SECONDS = [10, 60, 300, 1_800, 7_200, 21_600, 43_200];

const secondsFromNow = (seconds: number): Date => new Date(Date.now() + seconds * 1000);

interface Claimed {
  id: string;
  body: string;
  attempts: number;
  sendingUntil: Date | null;
  /** It is one of the scheduled tries. */
  isCounted: boolean;
}

/** `isAnswering`: the receiver has just taken a delivery, so the next need not wait for its time. */
function claimHead(webhookId: string, isAnswering: boolean): Promise<Claimed | undefined> {
  return db().$transaction(async (tx) => {
    await takeTurns(tx, `webhook ${webhookId}`);
    const now = new Date();
    const queue = { webhookId, status: 'pending' } as const;
    const beingSent = await tx.webhookDelivery.count({
      where: { ...queue, sendingUntil: { gt: now } },
    });
    if (beingSent > 0) return undefined;
    const asked = await tx.webhookDelivery.updateMany({
      where: { ...queue, tryNow: true },
      data: { tryNow: false },
    });
    const head = await tx.webhookDelivery.findFirst({ where: queue, orderBy: { number: 'asc' } });
    if (!head) return undefined;
    const isDue = head.nextAttemptAt <= now;
    if (!isDue && asked.count === 0 && !isAnswering) return undefined;

    const isCounted = isDue && head.attempts <= RETRY_SECONDS.length;
    const claimed = await tx.webhookDelivery.update({
      where: { id: head.id },
      data: {
        attempts: head.attempts + (isCounted ? 1 : 0),
        lastAttemptAt: now,
        sendingUntil: secondsFromNow(LEASE_SECONDS),
      },
    });
    return { ...claimed, isCounted };
  });
}

/** Whether it arrived. */
async function attempt(webhookId: string, claimed: Claimed): Promise<boolean> {
  const { id, body, attempts, sendingUntil, isCounted } = claimed;
  const webhook = await db().webhook.findUniqueOrThrow({ where: { id: webhookId } });
  const { delivered, result } = webhook.removedAt
    ? { delivered: false, result: 'The webhook was removed' }
    : await send(unseal(webhook.sealed, targetSchema), id, body);

  const isGivenUp = webhook.removedAt !== null || attempts > RETRY_SECONDS.length;
  const unfinished = isGivenUp ? 'failed' : 'pending';
  await db().webhookDelivery.updateMany({
    where: { id, sendingUntil },
    data: {
      status: delivered ? 'delivered' : unfinished,
      lastResult: result,
      sendingUntil: null,
      nextAttemptAt: isCounted ? secondsFromNow(RETRY_SECONDS[attempts - 1] ?? 0) : undefined,
    },
  });
  log[delivered ? 'info' : 'warn']({ webhookId, delivery: id, attempts, result }, 'Webhook called');
  return delivered;
}

async function drain(webhookId: string): Promise<void> {
  let isAnswering = false;
  for (let head; (head = await claimHead(webhookId, isAnswering));) {
    isAnswering = await attempt(webhookId, head);
  }
}

/** Webhooks are served side by side, so a slow receiver delays only its own. `busy` are left alone. */
export async function deliverDue(busy = new Set<string>()): Promise<void> {
  const due = await db().$queryRaw<{ id: string }[]>`
    SELECT "webhookId" AS id FROM "WebhookDelivery" WHERE status = 'pending' GROUP BY "webhookId"
    HAVING bool_or("tryNow") OR (array_agg("nextAttemptAt" ORDER BY number))[1] <= ${new Date()}`;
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
