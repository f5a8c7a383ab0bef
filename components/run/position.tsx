import type { ReactNode } from 'react';
import { count, duration } from '@/lib/client/format';
import type { RunView } from '@/lib/contract/runs';
import type { Moment } from '@/lib/core/model';
import { Card } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Facts } from '../ui/text';
import { Time } from '../ui/time';

const minutesUntil = (at: string, now: string): number =>
  Math.floor((Date.parse(at) - Date.parse(now)) / 60_000);

export function TimeLeft({ run: { time, next }, now }: { run: RunView; now: string }): ReactNode {
  const inWindow = time.windowEnd === null ? null : minutesUntil(time.windowEnd, now);
  const isTight = inWindow !== null && inWindow < time.minutesLeft;
  return (
    <span className={isTight ? 'text-warn font-medium' : undefined}>
      {next ? `About ${duration(time.minutesLeft)} of work left` : 'No step left'}
      {inWindow !== null &&
        (inWindow < 0
          ? '; the window has closed'
          : `; ${isTight ? 'only ' : ''}${duration(inWindow)} in the window`)}
    </span>
  );
}

function momentText({ up, voters, quorum, pause, tolerated }: Moment): string {
  const lost = pause ? 'no quorum for a moment' : 'no quorum';
  return `${up.length} of ${voters.length} up, ${quorum === 'lost' ? lost : `${count(tolerated, 'failure')} tolerated`}`;
}

export function Position({ run, now }: { run: RunView; now: string }): ReactNode {
  const { time, quorum } = run;
  const slack = ({ up, voters }: Moment): number => up.length - Math.floor(voters.length / 2);
  const worst = quorum?.during.toSorted((a, b) => slack(a) - slack(b))[0];
  const isLate = time.backOutBy !== null && minutesUntil(time.backOutBy, now) < 0;
  return (
    <Card title="Where it stands">
      {isLate && <Notice tone="warn" title="A whole backout no longer fits in the window." />}
      <Facts
        rows={[
          [
            'Hosts',
            run.moves.length > 0 &&
              run.outcome
                .replace('not joined', 'to join')
                .replace('not removed', 'to remove')
                .replace('unknown', 'not yet proven'),
          ],
          ['Waves', run.moves.length === 0 && run.hostsByOutcome.length > 0 && run.outcome],
          ['etcd, as planned', quorum && momentText(quorum.now)],
          ['In this step', worst && `At worst ${momentText(worst)} (${worst.label})`],
          ['Started', <Time key="started" at={run.startedAt} />],
          [
            'Back out by',
            time.pastNoReturn
              ? 'The point of no return is past.'
              : time.backOutBy && <Time key="back" at={time.backOutBy} showZone />,
          ],
          ['Window ends', time.windowEnd && <Time key="end" at={time.windowEnd} showZone />],
        ]}
      />
    </Card>
  );
}
