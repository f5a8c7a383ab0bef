'use client';

import { CircleStop, Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { changeLabel, type ChangeDetail, type DrawnPlan } from '@/lib/contract/changes';
import type { RunPage, RunView } from '@/lib/contract/runs';
import type { Plan, Topology } from '@/lib/core/model';
import { StartingStateNotice } from '../changes/starting-state';
import { PlanPictures } from '../plan/plan-pictures';
import { TopologyChange } from '../plan/topology';
import { BeforeAndAfter } from '../review/diffs';
import { concernsQuorum } from '../review/worst-moment';
import { Card, Columns, PageHeader } from '../ui/layout';
import { Notice } from '../ui/notice';
import { Badge, StatusBadge } from '../ui/status';
import { Activity, Deviations } from './activity';
import { Closing } from './closing';
import { Ended } from './ended';
import { NextStep } from './next-step';
import { Position, TimeLeft } from './position';
import { RunActions } from './run-actions';
import { RunnerNotice } from './runner';
import { Start } from './start';
import { StepHistory } from './step-history';
import { StopNotice } from './stop';
import { endingOf, hasEnded, useRun } from './use-run';

interface RunScreenProps {
  change: Pick<ChangeDetail, 'id' | 'number' | 'title'> & { cluster: { id: string; name: string } };
  userId: string;
  initial: RunPage;
  /** Null before the first submission. */
  drawn: DrawnPlan | null;
}

/** A deferral adds a step that the plan's pictures do not have. */
function plannedStepOf({ progress: { steps, current } }: RunView): string | undefined {
  const reached = current === null ? steps : steps.slice(0, current + 1);
  return reached.findLast(({ number }) => number !== null)?.step.id;
}

function asItHappened(plan: Plan, { moves }: RunView, after: Topology): Plan {
  const moved = (move: string): string[] =>
    moves.filter((one) => one.move === move && one.happened).map(({ host }) => host);
  return {
    ...plan,
    topology: { before: plan.topology.before, after },
    hosts: { ...plan.hosts, joining: moved('join'), leaving: moved('leave') },
  };
}

function RunBadge({ run }: { run: RunView }): ReactNode {
  const { status } = run.progress;
  if (status === 'paused') return <Badge word="Paused" tone="warn" icon={Pause} />;
  const ending = endingOf(run);
  if (ending && 'afterWave' in ending)
    return <Badge word="Stopped" tone="info" icon={CircleStop} />;
  return <StatusBadge status={status === 'closed' ? 'done' : status} />;
}

export function RunScreen({ change, userId, initial, drawn }: RunScreenProps): ReactNode {
  const { page, error, controls } = useRun(change.id, initial);
  const { run, mayRun } = page;
  const isOver = hasEnded(page);
  const hasEdited = run?.progress.steps.some(
    ({ step, attempts }) => step.kind === 'inventory' && attempts > 0,
  );
  const trail = [
    { href: `/clusters/${change.cluster.id}`, label: change.cluster.name },
    { href: `/changes/${change.id}`, label: changeLabel(change.number) },
  ];
  return (
    <>
      <PageHeader title={change.title} trail={trail}>
        {run && <RunBadge run={run} />}
        {run && !isOver && <TimeLeft run={run} now={page.now} />}
      </PageHeader>
      {error && (
        <Notice tone="warn" role="alert" title="This page is not being updated">
          <p>{error.message}</p>
        </Notice>
      )}
      {page.revision > 0 && !isOver && !run?.lease && !hasEdited && (
        <StartingStateNotice changeId={change.id} open={run?.progress.current === 0} />
      )}
      {run ? (
        <Columns
          side={
            <>
              {!isOver && <Position run={run} now={page.now} />}
              {mayRun && !isOver && <RunActions run={run} controls={controls} />}
              <Deviations run={run} />
              <Activity run={run} />
            </>
          }
        >
          {isOver && (
            <Ended run={run} controls={controls} mayRun={mayRun} clusterId={change.cluster.id} />
          )}
          {run.lease && <RunnerNotice run={run} controls={controls} mayRun={mayRun} />}
          <StopNotice run={run} controls={controls} mayRun={mayRun} />
          {run.next && <NextStep run={run} controls={controls} page={page} userId={userId} />}
          {!run.next && !isOver && !run.stop?.isDue && (
            <Closing run={run} controls={controls} mayRun={mayRun} />
          )}
          {drawn?.plan.digest === page.digest &&
            (run.left ? (
              run.moves.length > 0 && (
                <Card title="Before and after" aside="As it happened" flush>
                  <TopologyChange plan={asItHappened(drawn.plan, run, run.left.topology)} />
                </Card>
              )
            ) : (
              <>
                {concernsQuorum(drawn.plan) && (
                  <PlanPictures {...drawn} current={plannedStepOf(run)} />
                )}
                <BeforeAndAfter plan={drawn.plan} />
              </>
            ))}
          <StepHistory run={run} controls={controls} />
        </Columns>
      ) : (
        <Card title="This change has not been started">
          <Start page={page} clusterId={change.cluster.id} controls={controls} />
        </Card>
      )}
    </>
  );
}
