import type { Booking } from '@/lib/contract/calendar';
import type { Period } from '@/lib/core/carry';
import type { ChangeWindow } from '@/lib/core/model';
import { statusOf } from '../changes/store';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';

export interface SubmittedChange {
  change: Booking['change'];
  window: ChangeWindow | null;
}

const CHANGE = {
  id: true,
  number: true,
  title: true,
  status: true,
  revision: true,
  cluster: { select: { id: true, name: true } },
} as const;

export function windowDuring({ start, end }: Period): Prisma.PlanRevisionWhereInput {
  return { windowStart: { lt: new Date(end) }, windowEnd: { gt: new Date(start) } };
}

/** The changes whose newest revision matches, earliest window first. No plan is read. */
export async function newestRevisions(
  where: Prisma.PlanRevisionWhereInput,
  most: number,
): Promise<{ found: (SubmittedChange & { revisionId: string })[]; truncated: boolean }> {
  const rows = await db().planRevision.findMany({
    where,
    orderBy: [{ windowStart: 'asc' }, { submittedAt: 'asc' }],
    take: most + 1,
    select: {
      id: true,
      number: true,
      windowStart: true,
      windowEnd: true,
      timeZone: true,
      change: { select: CHANGE },
    },
  });
  const found = rows
    .slice(0, most)
    .filter(({ number, change }) => number === change.revision)
    .map(({ id, change, windowStart, windowEnd, timeZone }) => ({
      revisionId: id,
      change: { ...change, status: statusOf(change) },
      window: windowStart &&
        windowEnd && {
          start: windowStart.toISOString(),
          end: windowEnd.toISOString(),
          timeZone: timeZone ?? 'UTC',
        },
    }));
  return { found, truncated: rows.length > most };
}
