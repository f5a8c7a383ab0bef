import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { Agenda } from '@/components/calendar/agenda';
import { CalendarControls } from '@/components/calendar/controls';
import { isMonth, periodAround } from '@/components/calendar/days';
import { Freezes } from '@/components/calendar/freezes';
import { MonthGrid } from '@/components/calendar/month-grid';
import { Card, Columns, PageHeader } from '@/components/ui/layout';
import { Notice } from '@/components/ui/notice';
import { clusterNames, getCalendar } from '@/lib/server/calendar/calendar';
import { liftableBy } from '@/lib/server/calendar/freezes';
import { authorise, searchParam, type RouteProps } from '@/lib/server/pages';
import { canSetFleetPolicy, canSetPolicy, canView } from '@/lib/server/permissions';

export const metadata = { title: 'Calendar' };

export default async function CalendarPage(props: RouteProps): Promise<ReactNode> {
  const user = await authorise(canView);
  const now = new Date().toISOString();
  const month = (await searchParam(props, 'month')) ?? now.slice(0, 7);
  const clusterId = await searchParam(props, 'cluster');
  const clusters = await clusterNames(user);
  const cluster = clusters.find(({ id }) => id === clusterId);
  if (!isMonth(month) || (clusterId && !cluster)) notFound();

  const calendar = await getCalendar(user, { ...periodAround(month), cluster: clusterId });
  const mayFreeze = cluster ? canSetPolicy(user, cluster.id) : canSetFleetPolicy(user);
  return (
    <>
      <PageHeader title="Calendar" />
      <CalendarControls month={month} clusterId={clusterId} clusters={clusters} />
      {calendar.truncated && (
        <Notice tone="warn" title="This month has more windows than are shown. Choose a cluster." />
      )}
      <div className="max-md:hidden">
        <Card flush>
          <MonthGrid month={month} calendar={calendar} now={now} />
        </Card>
      </div>
      <Columns
        side={
          <Freezes
            freezes={calendar.freezes}
            liftable={liftableBy(user, calendar.freezes)}
            newFor={mayFreeze ? (cluster ?? { name: 'all clusters' }) : null}
            empty="None this month. No change can start during a freeze."
          />
        }
      >
        <Agenda month={month} calendar={calendar} />
      </Columns>
    </>
  );
}
