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
  return (
    <time dateTime={at} title={zone} className="tabular-nums">
      <span className="whitespace-nowrap">{wallClock(at, zone)}</span>
      {showZone && <span className="text-muted"> {zone}</span>}
    </time>
  );
}
