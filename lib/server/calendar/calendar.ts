import type { User } from '@/lib/contract/accounts';
import type { Booking, Calendar, CalendarQuery, Freeze } from '@/lib/contract/calendar';
import { overlap, type Period } from '@/lib/core/carry';
import { demand } from '../api/authorise';
import { LISTED, summariser } from '../changes/summaries';
import { IN_FLEET } from '../clusters/in-fleet';
import { db } from '../db/client';
import { Refusal } from '../errors';
import { canView, clusterFilter } from '../permissions';
import { entriesOf, everDuring } from './bookings';
import { freezesDuring, type Clusters } from './freezes';

const DAY_MS = 86_400_000;

const isOpen = ({ change }: Booking): boolean => !['done', 'abandoned'].includes(change.status);

function clashesOf(
  booking: Booking,
  all: Booking[],
  freezes: Freeze[],
): Calendar['bookings'][number]['clashes'] {
  if (!isOpen(booking)) return [];
  const { id } = booking.change.cluster;
  const rivals = all.filter((one) => one !== booking && one.change.cluster.id === id);
  const covering = freezes.filter(({ cluster }) => cluster === null || cluster.id === id);
  return [
    rivals.some((one) => isOpen(one) && overlap(one.window, booking.window)) && ('change' as const),
    covering.some((freeze) => overlap(freeze, booking.window)) && ('freeze' as const),
  ].filter((clash) => clash !== false);
}

async function staleAmong(bookings: Booking[]): Promise<Set<string>> {
  const ids = bookings.filter(isOpen).map(({ change }) => change.id);
  const rows = await db().change.findMany({ where: { id: { in: ids } }, ...LISTED });
  const summaries = rows.map(await summariser(rows));
  return new Set(summaries.filter(({ stale }) => stale.length > 0).map(({ id }) => id));
}

/** The time and the clusters that a query asks for. */
export function scopeOf(user: User, query: CalendarQuery): { period: Period; clusterId: Clusters } {
  demand(canView, user, query.cluster);
  const from = new Date(query.from ?? Date.now() - 7 * DAY_MS);
  const to = new Date(query.to ?? from.getTime() + 366 * DAY_MS);
  if (to <= from) throw new Refusal('bad-request', '`to` has to be later than `from`.');
  return {
    period: { start: from.toISOString(), end: to.toISOString() },
    clusterId: query.cluster ?? clusterFilter(user),
  };
}

export async function getCalendar(user: User, query: CalendarQuery): Promise<Calendar> {
  const { period, clusterId } = scopeOf(user, query);
  const { entries, truncated } = await entriesOf({
    ...everDuring(period),
    clusterId,
    status: { notIn: ['draft', 'cancelled'] },
  });
  const booked = entries
    .filter(({ window, isWithdrawn }) => !isWithdrawn && overlap(window, period))
    .map(({ change, window, breakGlass }) => ({ change, window, breakGlass }));
  const freezes = await freezesDuring(clusterId, period);
  const stale = await staleAmong(booked);
  return {
    from: period.start,
    to: period.end,
    bookings: booked.map((one) => ({
      ...one,
      clashes: clashesOf(one, booked, freezes),
      stale: stale.has(one.change.id),
    })),
    freezes,
    truncated,
  };
}

/** The clusters that the calendar can be narrowed to. */
export function clusterNames(user: User): Promise<{ id: string; name: string }[]> {
  return db().cluster.findMany({
    where: { ...IN_FLEET, id: clusterFilter(user) },
    orderBy: { name: 'asc' },
    select: { id: true, name: true },
  });
}
