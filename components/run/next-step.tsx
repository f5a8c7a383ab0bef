'use client';

import { Download, Pause, Play } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import { duration } from '@/lib/client/format';
import type { RunPage, RunView } from '@/lib/contract/runs';
import { STEP_STATE_LABEL, type StepProgress } from '@/lib/core/model';
import { CodeBlock, Diff } from '../ui/code';
import { Disclosure } from '../ui/layout';
import { Notice } from '../ui/notice';
import { TONES } from '../ui/status';
import { Facts, Prose } from '../ui/text';
import { ActButton, Row } from './act-button';
import { Hold } from './hold';
import { STATE_TONE, StateBadge, stepName, Where, type RunProps } from './parts';
import { ReportForm } from './report-form';
import { LiveLog } from './runner';
import { LookFirst, Trouble } from './trouble';

function LastResult({ steps, index }: { steps: StepProgress[]; index: number }): ReactNode {
  const last = steps.slice(0, index).findLast(({ state }) => state !== 'skipped');
  if (!last) return null;
  const { text, icon: Icon } = TONES[STATE_TONE[last.state]];
  return (
    <p className="text-muted flex gap-1.5 text-[13px]">
      <Icon className={`mt-0.5 ${text}`} />
      <span>
        {stepName(last)}: {STEP_STATE_LABEL[last.state].toLowerCase()}.{' '}
        {last.state === 'passed' && (
          <span className="wrap-anywhere">{last.verdict?.result.summary}</span>
        )}
      </span>
    </p>
  );
}

interface InstructionProps {
  run: RunView;
  target: StepProgress;
  /** Where the inventory after this step is downloaded. */
  download?: string;
}

function Instruction({ run, target: { step, number }, download }: InstructionProps): ReactNode {
  if (step.kind === 'manual')
    return (
      <p className="text-[15px]">
        <Prose text={step.why} />
      </p>
    );
  const retry = run.retry?.step === step.id ? run.retry : null;
  const command = retry?.command ?? run.next?.command;
  const isByHand = step.kind === 'inventory' && step.patch !== '' && !command?.includes(step.patch);
  return (
    <>
      {isByHand && (
        <Diff
          caption="Make this edit by hand, beside the hosts file. Then run the command below."
          patch={step.patch}
        />
      )}
      {command && <CodeBlock caption={<Where place={step.where} />} text={command} />}
      {step.kind === 'inventory' && number !== null && download && (
        <a
          href={download}
          download
          className="link inline-flex min-h-6 w-fit items-center gap-1 text-[13px]"
        >
          <Download className="size-3.5" />
          Or download the inventory as it is after this step
        </a>
      )}
    </>
  );
}

const prose = (text: string): ReactNode => text && <Prose text={text} />;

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
  const mustLook = run.retry?.step === step.id && run.retry.lookFirst;
  const total = steps.filter(({ number }) => number !== null).length;
  const download = apiUrl(
    `/changes/${controls.changeId}/revisions/${page.revision}/inventory?step=${encodeURIComponent(step.id)}`,
  );

  // The control that was used is gone once the step changes, so focus returns to the top.
  const heading = useRef<HTMLHeadingElement>(null);
  const turn = `${step.id} ${target.attempts} ${target.state} ${awaitsGo}`;
  const firstTurn = useRef(turn);
  const isOwnDoing = run.events.at(-1)?.actor.id === userId && !run.lease;
  useEffect(() => {
    if (turn !== firstTurn.current && isOwnDoing) heading.current?.focus();
    firstTurn.current = turn;
  }, [turn, isOwnDoing]);

  const instruction = (
    <Instruction run={run} target={target} download={page.mayRun ? download : undefined} />
  );
  return (
    <section
      aria-label="Next step"
      className="bg-surface border-accent/50 flex min-w-0 flex-col gap-3 rounded-lg border-2 p-3 sm:p-4"
    >
      <div role="status" className="empty:hidden">
        <LastResult steps={steps} index={index} />
      </div>
      <h2
        ref={heading}
        tabIndex={-1}
        className="text-lg leading-snug font-semibold wrap-anywhere outline-none"
      >
        <span className="text-muted flex items-center gap-2 text-[13px] font-medium">
          {stepName(target)}
          {target.number !== null && ` of ${total}`} · about {duration(step.estimatedMinutes)}{' '}
          {target.state !== 'pending' && <StateBadge state={target.state} />}
        </span>{' '}
        {step.title}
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
      {mustLook && <LookFirst run={run} />}
      {awaitsGo || isPaused || mustLook || run.lease ? (
        <Disclosure summary="Read the step">{instruction}</Disclosure>
      ) : (
        instruction
      )}
      {run.lease && <LiveLog changeId={controls.changeId} stepId={step.id} live />}
      {!awaitsGo && !mustLook && <Facts rows={[['Expect', prose(step.expected)]]} />}
      {mayReport && <ReportForm key={step.id} run={run} controls={controls} target={target} />}
      <Disclosure summary="Why, and what if it fails">
        <Facts
          rows={[
            ['Why', step.kind !== 'manual' && prose(step.why)],
            ['Restarts', prose(step.effects?.restarts.join('; ') ?? '')],
            ['On failure', prose(step.onFailure)],
            ['Backout', prose(step.backout)],
          ]}
        />
      </Disclosure>
    </section>
  );
}
