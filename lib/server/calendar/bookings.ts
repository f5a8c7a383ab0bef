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

const WINDOW = { number: true, windowStart: true, windowEnd: true, timeZone: true } as const;
type WindowRow = Prisma.PlanRevisionGetPayload<{ select: typeof WINDOW }>;

const MOST_BOOKINGS = 1_000;
const HOUR_MS = 3_600_000;

function windowOf({ windowStart, windowEnd, timeZone }: WindowRow): ChangeWindow | null {
  if (!windowStart || !windowEnd) return null;
  const [start, end] = [windowStart.toISOString(), windowEnd.toISOString()];
  return { start, end, timeZone: timeZone ?? 'UTC' };
}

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
    select: { id: true, ...WINDOW, change: { select: CHANGE } },
  });
  const found = rows
    .slice(0, most)
    .filter(({ number, change }) => number === change.revision)
    .map(({ id, change, ...revision }) => ({
      revisionId: id,
      change: { ...change, status: statusOf(change) },
      window: windowOf(revision),
    }));
  return { found, truncated: rows.length > most };
}

/** Where a change stands in a calendar, or last stood. */
export interface Entry extends Booking {
  /** The window is that of an older revision: the newest has none. */
  isWithdrawn: boolean;
}

const ENTRY = {
  ...CHANGE,
  revisions: {
    where: { windowStart: { not: null } },
    orderBy: { number: 'desc' },
    take: 1,
    select: WINDOW,
  },
  breakGlass: { select: { createdAt: true } },
  runs: { select: { endedAt: true } },
} as const;

function entryOf(row: Prisma.ChangeGetPayload<{ select: typeof ENTRY }>): Entry[] {
  const { revisions, breakGlass, runs, ...rest } = row;
  const change = { ...rest, status: statusOf(row) };
  const booked = revisions[0] && windowOf(revisions[0]);
  if (!breakGlass) {
    const isWithdrawn = revisions[0]?.number !== change.revision;
    return booked ? [{ change, window: booked, breakGlass: false, isWithdrawn }] : [];
  }
  const start = breakGlass.createdAt;
  const length = booked ? Date.parse(booked.end) - Date.parse(booked.start) : HOUR_MS;
  const end = runs[0]?.endedAt ?? new Date(start.getTime() + length);
  const timeZone = booked?.timeZone ?? 'UTC';
  const window = { start: start.toISOString(), end: end.toISOString(), timeZone };
  return [{ change, window, breakGlass: true, isWithdrawn: false }];
}

/** The changes that are in this period, or that an older revision put there. */
export function everDuring(period: Period): Prisma.ChangeWhereInput {
  const createdAt = { gte: new Date(period.start), lt: new Date(period.end) };
  return { OR: [{ revisions: { some: windowDuring(period) } }, { breakGlass: { createdAt } }] };
}

/** Earliest first. Where there are too many, those of the oldest changes are left out. */
export async function entriesOf(
  where: Prisma.ChangeWhereInput,
): Promise<{ entries: Entry[]; truncated: boolean }> {
  const rows = await db().change.findMany({
    where,
    orderBy: { number: 'desc' },
    take: MOST_BOOKINGS + 1,
    select: ENTRY,
  });
  const entries = rows.slice(0, MOST_BOOKINGS).reverse().flatMap(entryOf);
  entries.sort((a, b) => Date.parse(a.window.start) - Date.parse(b.window.start));
  return { entries, truncated: rows.length > MOST_BOOKINGS };
}
