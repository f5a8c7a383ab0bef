'use client';

import type { ReactNode } from 'react';
import { readerTimeZone, wallClock } from '@/lib/client/format';
import { useInBrowser } from '@/lib/client/hooks';
import type { ChangeWindow } from '@/lib/core/model';

export function useReaderZone(): string {
  return useInBrowser() ? readerTimeZone() : 'UTC';
}

/** As `UTC+01:00`. */
function offsetAt(instant: string, timeZone: string): string {
  const format = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  const name = format.formatToParts(new Date(instant)).find(({ type }) => type === 'timeZoneName');
  return `UTC${name?.value.slice('GMT'.length) || '+00:00'}`;
}

const DAY_MS = 86_400_000;

/** Near a change of the clocks a time may happen twice, so there it carries its offset. */
function clockTime(instant: string, zone: string): string {
  const near = (days: number): string =>
    offsetAt(new Date(Date.parse(instant) + days * DAY_MS).toISOString(), zone);
  const time = wallClock(instant, zone);
  return near(-0.5) === near(0.5) ? time : `${time} (${offsetAt(instant, zone)})`;
}

function span({ start, end }: ChangeWindow, zone: string): string {
  const [from, to] = [clockTime(start, zone), clockTime(end, zone)];
  return `${from} to ${from.slice(0, 10) === to.slice(0, 10) ? to.slice(11) : to}`;
}

/** A browser would otherwise end a line at a date's hyphen. */
function wholeDates(text: string): ReactNode {
  return text.split(/(\d{4}-\d\d-\d\d)/).map((part, index) => (
    <span key={index} className={index % 2 === 1 ? 'whitespace-nowrap' : undefined}>
      {part}
    </span>
  ));
}

function InBothZones({ zone, show }: { zone: string; show(zone: string): string }): ReactNode {
  const reader = useReaderZone();
  return (
    <span className="tabular-nums">
      {wholeDates(show(zone))} {zone}
      {show(reader) !== show(zone) && (
        <span className="text-muted block">
          {wholeDates(show(reader))} {reader}
        </span>
      )}
    </span>
  );
}

/** As it was booked, and in the reader's zone where that differs. */
export function Period({ of }: { of: ChangeWindow }): ReactNode {
  return <InBothZones zone={of.timeZone} show={(zone) => span(of, zone)} />;
}

export function ZonedTime({ at, zone }: { at: string; zone: string }): ReactNode {
  return <InBothZones zone={zone} show={(each) => clockTime(at, each)} />;
}
