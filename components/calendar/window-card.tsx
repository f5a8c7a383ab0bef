import { CalendarPlus, Snowflake } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { duration } from '@/lib/client/format';
import type { WindowReport } from '@/lib/contract/calendar';
import { changeLabel } from '@/lib/contract/changes';
import { HostNames } from '../plan/host-names';
import { Card } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Facts } from '../ui/text';
import { Period, ZonedTime } from './times';

function Meeting({ meeting }: { meeting: WindowReport['meets'][number] }): ReactNode {
  const { change, window, sameCluster, overlaps, sharedHosts } = meeting;
  const title = !sameCluster
    ? `At the same time on ${change.cluster.name}`
    : overlaps
      ? 'Overlaps another change on this cluster'
      : 'Another open change touches the same hosts';
  return (
    <Notice tone={sameCluster ? 'warn' : 'info'} title={title}>
      <Link href={`/changes/${change.id}`} prefetch={false} className="link wrap-anywhere">
        {changeLabel(change.number)} {change.title}
      </Link>
      {window && <Period of={window} />}
      {sharedHosts.length > 0 && (
        <p>
          Both touch <HostNames names={sharedHosts} />.
        </p>
      )}
    </Notice>
  );
}

function Warnings({ report: { fit, past, freezes, meets } }: { report: WindowReport }): ReactNode {
  return (
    <>
      {past && <Notice tone="warn" title="This window has closed" />}
      {fit.window && !fit.window.fits && (
        <Notice tone="warn" title="The estimate plus backout does not fit">
          <p>
            They take {duration(fit.estimateMinutes + fit.backoutMinutes)}, and the window lasts{' '}
            {duration(fit.window.minutes)}.
          </p>
        </Notice>
      )}
      {freezes.map((freeze) => (
        <Notice key={freeze.id} tone="warn" icon={Snowflake} title={`Freeze: ${freeze.reason}`}>
          <Period of={freeze} />
        </Notice>
      ))}
      {meets.map((meeting) => (
        <Meeting key={meeting.change.id} meeting={meeting} />
      ))}
    </>
  );
}

interface WindowCardProps {
  report: WindowReport;
  /** A closed or superseded plan has nothing left to be warned of. */
  quiet?: boolean;
  calendarUrl?: string;
}

export function WindowCard({ report, quiet, calendarUrl }: WindowCardProps): ReactNode {
  const { window, fit } = report;
  const latest = (at?: string): ReactNode =>
    window && at && <ZonedTime at={at} zone={window.timeZone} />;
  const download = window && calendarUrl && (
    <a href={calendarUrl} download className="link inline-flex min-h-6 items-center gap-1">
      <CalendarPlus />
      Add to calendar
    </a>
  );
  const lengths = [
    `${duration(fit.estimateMinutes)} estimated`,
    `${duration(fit.backoutMinutes)} to back out`,
    ...(fit.window ? [`${duration(fit.window.minutes)} booked`] : []),
  ];
  return (
    <Card id="window" title="Window" aside={download}>
      <Facts
        stacked
        rows={[
          [
            'When',
            window ? <Period key="when" of={window} /> : 'None booked: it may start any time',
          ],
          ['Length', lengths.join(', ')],
          ['Start by', fit.window?.fits && latest(fit.window.latestStart)],
          ['Start backing out by', latest(fit.window?.latestBackoutStart)],
        ]}
      />
      {!quiet && <Warnings report={report} />}
    </Card>
  );
}
