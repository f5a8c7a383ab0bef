// Postgres writes the chain (append_audit_link in the migrations). This reads it without trusting that code.
import { createHash } from 'node:crypto';
import type { Verification } from '@/lib/contract/audit';
import { db } from '../db/client';

export const BATCH = 1000;

export interface Link {
  position: bigint;
  eventId: bigint;
  hash: string;
  previousHash: string | null;
  /** The event's columns are null where it has been deleted. */
  at: Date | null;
  actorId: string | null;
  action: string | null;
  clusterId: string | null;
  changeId: string | null;
  detail: string | null;
}

export function linksAt(positions: bigint[]): Promise<Link[]> {
  return db().$queryRaw<Link[]>`
    SELECT link.*, previous.hash AS "previousHash", event.at, event."actorId", event.action,
      event."clusterId", event."changeId", event.detail::text AS detail
    FROM "AuditLink" link
    LEFT JOIN "AuditLink" previous ON previous.position = link.position - 1
    LEFT JOIN "AuditEvent" event ON event.id = link."eventId"
    WHERE link.position = ANY(${positions.map(String)}::bigint[])
    ORDER BY link.position`;
}

/** The text whose SHA-256 is the link's hash. */
export function recordOf(link: Link): string {
  return [
    'quorate-audit-1',
    link.previousHash,
    link.position,
    link.eventId,
    link.at?.toISOString(),
    link.actorId,
    link.action,
    link.clusterId,
    link.changeId,
    link.detail,
  ].join('\n');
}

async function* allLinks(): AsyncGenerator<Link> {
  let last: bigint | undefined;
  do {
    const batch = await db().auditLink.findMany({
      where: { position: { gt: last } },
      orderBy: { position: 'asc' },
      take: BATCH,
      select: { position: true },
    });
    yield* await linksAt(batch.map(({ position }) => position));
    last = batch.at(-1)?.position;
  } while (last !== undefined);
}

function faultIn(link: Link, expectedPosition: number): string | null {
  if (Number(link.position) !== expectedPosition) {
    return `Entry ${expectedPosition} of the chain has been removed.`;
  }
  if (link.at === null) return `Event ${link.eventId} has been removed.`;
  const hash = createHash('sha256').update(recordOf(link)).digest('hex');
  return hash === link.hash ? null : `Event ${link.eventId} has been altered.`;
}

/** Only `earlierHead`, kept somewhere else, can show that the end was cut off or all was rewritten. */
export async function verifyChain(earlierHead?: string): Promise<Verification> {
  let events = 0;
  let head: string | null = null;
  let metEarlierHead = earlierHead === undefined;
  const outcome = (fault: string | null): Verification => ({ valid: !fault, events, head, fault });

  for await (const link of allLinks()) {
    const fault = faultIn(link, events + 1);
    if (fault) return outcome(fault);
    events += 1;
    head = link.hash;
    metEarlierHead ||= head === earlierHead;
  }
  const stray = await db().auditEvent.findFirst({ where: { link: null }, select: { id: true } });
  if (stray) return outcome(`Event ${stray.id} is not in the chain.`);
  return outcome(
    metEarlierHead
      ? null
      : 'The earlier head is not in the chain: events have been cut off or rewritten, or it is from another installation.',
  );
}
