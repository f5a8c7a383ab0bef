'use client';

import type { ReactNode } from 'react';
import { readerTimeZone, wallClock } from '@/lib/client/format';
import { useInBrowser } from '@/lib/client/hooks';

function useReaderZone(): string {
  return useInBrowser() ? readerTimeZone() : 'UTC';
}

/** An instant in the reader's own time zone. */
export function Time({ at, showZone }: { at: string; showZone?: boolean }): ReactNode {
  const zone = useReaderZone();
  const [day, time] = wallClock(at, zone).split(' ');
  return (
    <time dateTime={at} title={zone} className="tabular-nums">
      {/* On a phone the date may stand above the time. */}
      <span className="whitespace-nowrap">{day}</span>
      <span className="md:whitespace-nowrap"> {time}</span>
      {showZone && <span className="text-muted"> {zone}</span>}
    </time>
  );
}
