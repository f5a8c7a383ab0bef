'use client';

import type { ReactNode } from 'react';
import { readerTimeZone, wallClock } from '@/lib/client/format';
import { useInBrowser } from '@/lib/client/hooks';
import type { ChangeWindow } from '@/lib/core/model/change';

function useReaderZone(): string {
  return useInBrowser() ? readerTimeZone() : 'UTC';
}

/** An instant in the reader's own time zone. */
export function Time({ at, showZone }: { at: string; showZone?: boolean }): ReactNode {
  const zone = useReaderZone();
  return (
    <time dateTime={at} title={zone} className="whitespace-nowrap tabular-nums">
      {wallClock(at, zone)}
      {showZone && <span className="text-muted"> {zone}</span>}
    </time>
  );
}

function span({ start, end }: ChangeWindow, zone: string): string {
  const [from, to] = [wallClock(start, zone), wallClock(end, zone)];
  const sameDay = from.slice(0, 10) === to.slice(0, 10);
  return `${from} to ${sameDay ? to.slice(11) : to}`;
}

/** A window as it was booked, and in the reader's zone where that differs. */
export function WindowTimes({ window }: { window: ChangeWindow }): ReactNode {
  const zone = useReaderZone();
  const [booked, local] = [span(window, window.timeZone), span(window, zone)];
  return (
    <span className="tabular-nums">
      {booked} {window.timeZone}
      {local !== booked && (
        <span className="text-muted block">
          {local} {zone}
        </span>
      )}
    </span>
  );
}
