'use client';

import { useState, type ReactNode } from 'react';
import { count, duration } from '@/lib/client/format';
import { useInBrowser } from '@/lib/client/hooks';
import type { EvidenceUse } from '@/lib/core/model/evidence';
import { Time } from '../ui/time';

const DAY_MINUTES = 1_440;

function age(at: string, now: number): string {
  const minutes = Math.max(0, Math.floor((now - Date.parse(at)) / 60_000));
  if (minutes < 2 * DAY_MINUTES) return duration(minutes);
  return count(Math.floor(minutes / DAY_MINUTES), 'day');
}

/** The evidence that a plan was made from, a line for each time that some was taken. */
export function EvidenceAges({ uses }: { uses: EvidenceUse[] }): ReactNode {
  const [now] = useState(Date.now);
  const inBrowser = useInBrowser();
  const minuteOf = ({ at }: EvidenceUse): string => `${new Date(at).toISOString().slice(0, 16)}Z`;
  return (
    <ul className="text-muted text-[13px]">
      {[...new Set(uses.map(minuteOf))].map((at) => (
        <li key={at}>
          <span className="text-ink">{inBrowser ? `${age(at, now)} old` : <Time at={at} />}:</span>{' '}
          {uses
            .filter((use) => minuteOf(use) === at)
            .map(({ label, complete }) => (complete ? label : `${label} (in part)`))
            .join(', ')}
        </li>
      ))}
    </ul>
  );
}
