'use client';

import { Siren, Snowflake, TriangleAlert } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { wallClock } from '@/lib/client/format';
import type { Calendar } from '@/lib/contract/calendar';
import type { ChangeWindow } from '@/lib/core/model';
import { TONES } from '../ui/status';
import { daysOf, weeksOf } from './days';
import { useReaderZone } from './times';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
const MOST_IN_A_DAY = 4;
const CHIP = 'flex min-h-6 items-center gap-1 rounded border px-1 text-xs';

function byDay<Item>(
  items: Item[],
  periodOf: (item: Item) => ChangeWindow,
  zone: string,
): (day: string) => Item[] {
  const dated = items.map((item) => ({ item, days: daysOf(periodOf(item), zone) }));
  return (day) =>
    dated.filter(({ days: [first, last] }) => first <= day && day <= last).map(({ item }) => item);
}

interface ChipProps {
  booking: Calendar['bookings'][number];
  day: string;
  zone: string;
}

function BookingChip({ booking, day, zone }: ChipProps): ReactNode {
  const { change, window, clashes, breakGlass } = booking;
  const [date, time] = wallClock(window.start, zone).split(' ');
  const usualTone = clashes.length > 0 ? 'warn' : 'info';
  const { fill, text } = TONES[breakGlass ? 'bad' : usualTone];
  return (
    <Link
      href={`/changes/${change.id}`}
      prefetch={false}
      title={`${breakGlass ? 'Break-glass on ' : ''}${change.cluster.name}: ${change.title}`}
      className={`${CHIP} ${fill} ${text}`}
    >
      {breakGlass && <Siren role="img" aria-label="Break-glass" className="size-3" />}
      {clashes.length > 0 && <TriangleAlert role="img" aria-label="Clash" className="size-3" />}
      <span className="truncate">
        <span className="tabular-nums">{date === day ? time : '…'}</span>{' '}
        <span className="font-medium">{change.cluster.name}</span> {change.title}
      </span>
    </Link>
  );
}

interface MonthGridProps {
  month: string;
  calendar: Calendar;
  now: string;
}

export function MonthGrid({ month, calendar, now }: MonthGridProps): ReactNode {
  const zone = useReaderZone();
  const bookingsOn = byDay(calendar.bookings, ({ window }) => window, zone);
  const freezesOn = byDay(calendar.freezes, (freeze) => freeze, zone);
  const today = wallClock(now, zone).slice(0, 10);

  function cell(day: string): ReactNode {
    const [bookings, freezes] = [bookingsOn(day), freezesOn(day)];
    const frozen = [...new Set(freezes.map(({ cluster }) => cluster?.name ?? 'all'))].join(', ');
    const isOutside = !day.startsWith(month);
    return (
      <td
        key={day}
        className={`h-20 border-t border-l p-1 align-top first:border-l-0 ${isOutside ? 'bg-canvas' : ''}`}
      >
        <div className="flex flex-col gap-0.5">
          <time
            dateTime={day}
            aria-current={day === today ? 'date' : undefined}
            className="text-muted aria-[current]:bg-accent aria-[current]:text-on-accent w-fit rounded-full px-1.5 text-xs leading-5 tabular-nums"
          >
            {Number(day.slice(8))}
          </time>
          {frozen && (
            <span className={`${CHIP} bg-sunken text-muted`}>
              <Snowflake className="size-3" />
              <span className="truncate">Freeze: {frozen}</span>
            </span>
          )}
          {bookings.slice(0, MOST_IN_A_DAY).map((booking) => (
            <BookingChip key={booking.change.id} booking={booking} day={day} zone={zone} />
          ))}
          {bookings.length > MOST_IN_A_DAY && (
            <a href="#windows" className="link px-1 text-xs leading-6">
              and {bookings.length - MOST_IN_A_DAY} more
            </a>
          )}
        </div>
      </td>
    );
  }
  return (
    <table className="w-full table-fixed">
      <caption className="text-muted caption-bottom border-t px-4 py-2 text-left text-xs">
        Days and times are in {zone}.
      </caption>
      <thead className="text-muted text-left text-xs">
        <tr>
          {WEEKDAYS.map((name) => (
            <th key={name} scope="col" className="px-2.5 py-2 font-medium">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {weeksOf(month).map((week) => (
          <tr key={week[0]}>{week.map(cell)}</tr>
        ))}
      </tbody>
    </table>
  );
}
