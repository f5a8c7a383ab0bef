'use client';

import Link from 'next/link';
import { useRouter } from 'next/navigation';
import { useEffect, type ReactNode } from 'react';
import type { ChangeDetail } from '@/lib/contract/changes';
import type { RunView } from '@/lib/contract/runs';
import { endingWord } from '@/lib/core/model';
import { buttonClass } from '../ui/button';
import { Card, Loading } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { Row } from './act-button';
import { RecordLink } from './ended';
import { JournalStatus } from './journal-upload';
import { stepName } from './parts';
import { Start } from './start';
import { endingOf, hasEnded, useRun } from './use-run';

function standing(run: RunView): string {
  const { status, steps, current } = run.progress;
  const ending = endingOf(run);
  if (ending) return `${endingWord(ending)}: ${run.outcome}.`;
  const now = current === null ? undefined : steps[current];
  const where = now ? `${stepName(now)}: ${now.step.title}.` : 'Every step is finished.';
  return `${status === 'paused' ? 'Paused. ' : ''}${where}${now?.awaitsGo ? ' It waits for a go.' : ''}`;
}

/** On the change's page: the start gate, then the way to the run. */
export function RunPanel({ change }: { change: ChangeDetail }): ReactNode {
  const router = useRouter();
  const { page, error, controls } = useRun(change.id, undefined);
  const href = `/changes/${change.id}/run`;
  const { recheck } = controls;
  const gate = JSON.stringify([change.status, change.revision, change.unmet]);
  useEffect(() => void recheck(), [recheck, gate]);

  const run = page?.run;
  if (!run && !['in-review', 'approved', 'running', 'abandoned'].includes(change.status))
    return null;
  return (
    <Card title="Run">
      {!page && (error ? <ErrorNotice error={error} /> : <Loading />)}
      {page && !run && (
        <Start
          page={page}
          clusterId={change.cluster.id}
          controls={controls}
          onStarted={() => router.push(href)}
        />
      )}
      {run && (
        <>
          <p>{standing(run)}</p>
          <JournalStatus changeId={change.id} />
          <Row>
            <Link href={href} className={buttonClass(hasEnded({ run }) ? 'plain' : 'primary')}>
              Open the run
            </Link>
            {hasEnded({ run }) && <RecordLink changeId={change.id} />}
          </Row>
        </>
      )}
    </Card>
  );
}
