'use client';

import { Pause, Play } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { duration } from '@/lib/client/format';
import type { RunPage } from '@/lib/contract/runs';
import type { StepProgress } from '@/lib/core/model';
import { Notice } from '../ui/notice';
import { ActButton, Row } from './act-button';
import { CheckBlock } from './check-block';
import { Hold } from './hold';
import { LastResults } from './last-results';
import { OneStep } from './one-step';
import { StateBadge, stepName, type RunProps } from './parts';
import { Trouble } from './trouble';

/** "Step 4", or for a block "Steps 4 to 9". */
function stepsName(targets: StepProgress[]): string {
  const [first, last] = [targets[0]!, targets.at(-1)!];
  return first === last ? stepName(first) : `Steps ${first.number} to ${last.number}`;
}

function blockTitle(checks: StepProgress[]): string {
  const { where } = checks[0]!.step;
  return `Run ${checks.length} checks on ${where.on === 'hosts' ? where.hosts[0] : 'the controller'}`;
}

/** The answer to "what is the next command?". */
export function NextStep({
  run,
  controls,
  page,
  userId,
}: RunProps & { page: RunPage; userId: string }): ReactNode {
  const { index, warnings } = run.next!;
  const { steps, status } = run.progress;
  const target = steps[index]!;
  const { step, awaitsGo } = target;
  const isPaused = status === 'paused';
  const mayReport = page.mayRun && !run.lease && !isPaused && !awaitsGo;
  const total = steps.filter(({ number }) => number !== null).length;
  const waves = steps.findLast((one) => one.step.wave)?.step.wave?.number ?? 0;
  const [takenSingly, setTakenSingly] = useState<string[]>([]);
  const [unread, setUnread] = useState<string[]>([]);
  const block = isPaused || run.lease || takenSingly.includes(step.id) ? null : run.next!.block;
  const targets = block ? steps.filter((one) => block.steps.includes(one.step.id)) : [target];
  const minutes = targets.reduce((sum, one) => sum + one.step.estimatedMinutes, 0);

  // The control that was used is gone once the step changes, so focus returns to the top.
  const heading = useRef<HTMLHeadingElement>(null);
  const turn = `${step.id} ${target.attempts} ${target.state} ${awaitsGo} ${targets.length}`;
  const firstTurn = useRef(turn);
  const isOwnDoing = run.events.at(-1)?.actor.id === userId && !run.lease;
  useEffect(() => {
    if (turn !== firstTurn.current && isOwnDoing) heading.current?.focus();
    firstTurn.current = turn;
  }, [turn, isOwnDoing]);

  return (
    <section
      aria-label="Next step"
      className="bg-surface border-accent/50 flex min-w-0 flex-col gap-3 rounded-lg border-2 p-3 sm:p-4"
    >
      <div role="status" className="empty:hidden">
        <LastResults steps={steps} index={index} />
      </div>
      <h2
        ref={heading}
        tabIndex={-1}
        className="text-lg leading-snug font-semibold wrap-anywhere outline-none"
      >
        <span className="text-muted flex items-center gap-2 text-[13px] font-medium">
          {stepsName(targets)}
          {target.number !== null && ` of ${total}`}
          {step.wave && waves > 1 && ` · wave ${step.wave.number} of ${waves}`} · about{' '}
          {duration(minutes)} {target.state !== 'pending' && <StateBadge state={target.state} />}
        </span>{' '}
        {block ? blockTitle(targets) : step.title}
      </h2>
      {isPaused && (
        <Notice tone="warn" icon={Pause} title="The run is paused. Start nothing new.">
          <Row>
            {page.mayRun && (
              <ActButton
                variant="primary"
                icon={Play}
                act={() => controls.report({ type: 'resumed' })}
              >
                Resume
              </ActButton>
            )}
          </Row>
        </Notice>
      )}
      {awaitsGo && (
        <Hold
          run={run}
          controls={controls}
          target={target}
          mayGo={page.mayRun && !isPaused}
          userId={userId}
        />
      )}
      <Trouble run={run} target={target} />
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn" title={warning} />
      ))}
      {target.attempts === 0 && unread.includes(step.id) && (
        <Notice tone="warn" role="alert" title="The paste did not hold all of the output">
          <p>What is below was missing, cut short or mixed with typing. Run it again.</p>
        </Notice>
      )}
      {block ? (
        <CheckBlock
          run={run}
          checks={targets}
          command={block.command}
          controls={controls}
          mayReport={mayReport}
          onRead={(receipt) => setUnread(receipt.unread)}
          onOneAtATime={() => setTakenSingly(block.steps)}
        />
      ) : (
        <OneStep run={run} controls={controls} page={page} target={target} mayReport={mayReport} />
      )}
    </section>
  );
}
