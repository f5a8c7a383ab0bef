'use client';

import { CalendarDays, Siren, Snowflake } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Calendar } from '@/lib/contract/calendar';
import { changeLabel } from '@/lib/contract/changes';
import { Card, Empty } from '../ui/layout';
import { usePager } from '../ui/pager';
import { Badge, StatusBadge } from '../ui/status';
import { daysOf } from './days';
import { Period, useReaderZone } from './times';

const PAGE = 50;

export function Agenda({ month, calendar }: { month: string; calendar: Calendar }): ReactNode {
  const zone = useReaderZone();
  const inMonth = calendar.bookings.filter(({ window }) => {
    const [first, last] = daysOf(window, zone);
    return first.slice(0, 7) <= month && month <= last.slice(0, 7);
  });
  const { shown, pager } = usePager(inMonth, PAGE);
  return (
    <Card id="windows" title="Windows" flush>
      {inMonth.length === 0 && (
        <Empty icon={CalendarDays} title="No window this month">
          A change appears here once it is submitted with a window.
        </Empty>
      )}
      <ul aria-label="Windows" className="divide-y">
        {shown.map(({ change, window, clashes, stale, breakGlass }) => (
          <li
            key={change.id}
            className="flex flex-wrap justify-between gap-x-4 gap-y-1 px-4 py-2.5"
          >
            <div className="min-w-0 flex-1 basis-64">
              <p className="wrap-anywhere">
                <Link href={`/changes/${change.id}`} prefetch={false} className="link font-medium">
                  {change.title}
                </Link>{' '}
                <span className="text-muted text-[13px]">
                  {changeLabel(change.number)} · {change.cluster.name}
                </span>
              </p>
              <Period of={window} />
            </div>
            <div className="flex flex-wrap items-start gap-1">
              {breakGlass && <Badge word="Break-glass" tone="bad" icon={Siren} />}
              {clashes.includes('change') && <Badge word="Overlaps another" tone="warn" />}
              {clashes.includes('freeze') && (
                <Badge word="In a freeze" tone="warn" icon={Snowflake} />
              )}
              <StatusBadge status={stale ? 'stale' : change.status} />
            </div>
          </li>
        ))}
      </ul>
      {pager}
    </Card>
  );
}
