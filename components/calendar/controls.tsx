'use client';

import { ChevronLeft, ChevronRight, Download } from 'lucide-react';
import Link from 'next/link';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { ICON_BUTTON, buttonClass } from '../ui/button';
import { SelectField } from '../ui/field';
import { addMonths, monthName } from './days';

interface CalendarControlsProps {
  month: string;
  clusterId?: string;
  clusters: { id: string; name: string }[];
}

const address = (month: string, cluster?: string): string =>
  `/calendar?${new URLSearchParams({ month, ...(cluster && { cluster }) })}`;

export function CalendarControls({ month, clusterId, clusters }: CalendarControlsProps): ReactNode {
  const router = useRouter();
  const turn = (by: number): string => address(addMonths(month, by), clusterId);
  return (
    <div className="flex flex-wrap items-center gap-2">
      <div className="mr-auto flex items-center gap-1">
        <Link href={turn(-1)} prefetch={false} aria-label="Previous month" className={ICON_BUTTON}>
          <ChevronLeft />
        </Link>
        <h2 className="min-w-36 text-center text-base font-semibold">{monthName(month)}</h2>
        <Link href={turn(1)} prefetch={false} aria-label="Next month" className={ICON_BUTTON}>
          <ChevronRight />
        </Link>
      </div>
      <SelectField
        label="Cluster"
        hideLabel
        className="w-44"
        value={clusterId ?? ''}
        onValue={(id) => router.push(address(month, id))}
      >
        <option value="">All clusters</option>
        {clusters.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      <a
        href={apiUrl(`/calendar.ics${clusterId ? `?cluster=${clusterId}` : ''}`)}
        download
        className={buttonClass()}
      >
        <Download />
        Download iCalendar
      </a>
    </div>
  );
}
