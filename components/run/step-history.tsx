'use client';

import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '@/lib/client/api';
import { useMayRender } from '@/lib/client/hooks';
import { eventText, type StepProgress } from '@/lib/core/model';
import { CodeBlock, Diff } from '../ui/code';
import { Card, Loading } from '../ui/layout';
import { ErrorNotice } from '../ui/notice';
import { Entries } from './activity';
import { StateBadge, Where, type RunProps } from './parts';
import { LiveLog, OutputBox } from './runner';

function StoredOutput({ changeId, sequence }: { changeId: string; sequence: number }): ReactNode {
  const { data, error } = useQuery({
    queryKey: ['run-output', changeId, sequence],
    queryFn: () =>
      api<{ text: string }>('GET', `/changes/${changeId}/run/events/${sequence}/output`),
    staleTime: Infinity,
  });
  return error ? (
    <ErrorNotice error={error} />
  ) : (
    <OutputBox label="Stored output" text={data?.text ?? 'Loading…'} />
  );
}

function Story({
  run,
  controls,
  target: { step },
}: RunProps & { target: StepProgress }): ReactNode {
  const events = run.events.filter(({ event }) => 'step' in event && event.step === step.id);
  const hasOutput = events.some(({ event }) => event.type === 'step-finished' && event.hasOutput);
  return (
    <div className="flex flex-col gap-3 px-4 pb-3">
      {'command' in step && (
        <CodeBlock caption={<Where run={run} place={step.where} />} text={step.command} />
      )}
      {step.kind === 'inventory' && <Diff caption="The edit" patch={step.patch} />}
      {step.kind === 'manual' && <p>{step.why}</p>}
      {events.map(({ event, actor, sequence }) => (
        <div key={sequence} className="flex flex-col gap-1">
          <Entries entries={[{ at: event.at, by: actor.name, text: eventText(event) }]} />
          {event.type === 'step-finished' && event.hasOutput && (
            <StoredOutput changeId={controls.changeId} sequence={sequence} />
          )}
        </div>
      ))}
      {!hasOutput && events.some(({ source }) => source !== 'browser') && (
        <LiveLog changeId={controls.changeId} stepId={step.id} />
      )}
    </div>
  );
}

function StepRow({
  target,
  isNext,
  ...props
}: RunProps & { target: StepProgress; isNext: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { step, number, state, awaitsGo } = target;
  return (
    <li
      aria-current={isNext ? 'step' : undefined}
      className={isNext ? 'bg-accent-soft' : undefined}
    >
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="hover:bg-sunken flex min-h-9 list-none items-center gap-3 px-4 py-1.5">
          <span className="text-muted min-w-5 shrink-0 text-right tabular-nums">
            {number ?? '+'}
          </span>
          <span className="min-w-0 flex-1 wrap-anywhere">{step.title}</span>
          {state === 'pending' ? (
            <span className="text-muted text-xs">{awaitsGo && 'Hold'}</span>
          ) : (
            <StateBadge state={state} />
          )}
        </summary>
        {isOpen && <Story {...props} target={target} />}
      </details>
    </li>
  );
}

export function StepHistory({ run, controls }: RunProps): ReactNode {
  if (!useMayRender(run.progress.steps)) return <Loading />;
  return (
    <Card title="All steps" flush>
      <ol aria-label="All steps" className="divide-y">
        {run.progress.steps.map((target, index) => (
          <StepRow
            key={target.step.id}
            run={run}
            controls={controls}
            target={target}
            isNext={index === run.next?.index}
          />
        ))}
      </ol>
    </Card>
  );
}
