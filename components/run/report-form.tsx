'use client';

import { Check, RotateCcw, Timer } from 'lucide-react';
import type { ReactNode } from 'react';
import { restsOnChecksum, type StepProgress } from '@/lib/core/model';
import { AskDialog } from '../ui/ask-dialog';
import { TextArea } from '../ui/field';
import { ActButton, Row } from './act-button';
import { DeferDialog } from './defer';
import { stepById, stepName, type RunProps } from './parts';
import { ReasonDialog } from './reason-dialog';
import { useKeptText } from './use-kept';
import type { NewReport } from './use-run';

type FormProps = RunProps & { target: StepProgress };

/** For what is not simply shown as the next command: a membership change, or the step before. */
function RetryDialog({ run, controls, target }: FormProps): ReactNode {
  const { retry } = run;
  if (!retry || (retry.step === target.step.id && !retry.lookFirst)) return null;
  const retried = stepById(run, retry.step)!;
  const name = stepName(retried).toLowerCase();
  return (
    <AskDialog
      label={`Run ${name} again`}
      icon={RotateCcw}
      question={`Run ${name} again${retry.only ? `, on ${retry.only.join(', ')} only` : ''}?`}
      confirm={retry.lookFirst ? 'I have looked: run it again' : 'Run it again'}
      onConfirm={() =>
        controls.report({ type: 'step-started', step: retry.step, only: retry.only })
      }
    >
      <p className="font-medium">{retried.step.title}</p>
      <p>{retry.why}</p>
      <p>{retried.step.onFailure}</p>
    </AskDialog>
  );
}

function OtherWays({ run, controls, target }: FormProps): ReactNode {
  const { step, state, attempts } = target;
  const { changeId, report } = controls;
  const name = stepName(target).toLowerCase();
  const hasGoneWrong = ['failed', 'unclear', 'interrupted'].includes(state);
  return (
    <>
      {state === 'pending' && (step.kind === 'playbook' || step.kind === 'command') && (
        <ActButton icon={Timer} act={() => report({ type: 'step-started', step: step.id })}>
          Mark as started
        </ActButton>
      )}
      <RetryDialog run={run} controls={controls} target={target} />
      {step.optional && (
        <ActButton act={() => report({ type: 'step-skipped', step: step.id })}>Skip</ActButton>
      )}
      {!hasGoneWrong && state !== 'overridden' && (
        <ReasonDialog
          changeId={changeId}
          label="It failed"
          variant="quiet"
          question={`What went wrong in ${name}?`}
          field="What happened"
          confirm="Record the failure"
          onConfirm={(reason) => report({ type: 'step-failed', step: step.id, reason })}
        />
      )}
      {hasGoneWrong && <DeferDialog run={run} controls={controls} />}
      {hasGoneWrong && attempts > 0 && !restsOnChecksum(step) && (
        <ReasonDialog
          changeId={changeId}
          label="Override"
          variant="danger"
          question={`Go on past ${name}?`}
          confirm="Override and go on"
          onConfirm={(reason) => report({ type: 'step-overridden', step: step.id, reason })}
        >
          <p>
            The steps that follow were approved on the ground that this one holds.
            {step.kind === 'check' &&
              ' If the end state rests on it, the change cannot be closed until it passes.'}
          </p>
        </ReasonDialog>
      )}
    </>
  );
}

const BUTTONS = {
  check: 'Check the output',
  playbook: 'Check the output',
  manual: 'It is done',
  inventory: 'The edit is made',
  command: 'It went as expected',
};

export function ReportForm({ run, controls, target }: FormProps): ReactNode {
  const { step, state } = target;
  const [output, setOutput] = useKeptText(controls.changeId, step.id);
  const retry = run.retry?.step === step.id ? run.retry : null;
  const { needsRecap } = run.next!;
  const isJudged = step.kind === 'check' || needsRecap;
  const isRead = state === 'to-confirm';
  // Output that was unclear may be given again whole; a failure needs a look before anything.
  const takesOutput =
    step.kind !== 'manual' && !isRead && !(retry?.lookFirst && state === 'failed');

  async function send(): Promise<void> {
    const again: NewReport[] =
      retry && state === 'failed'
        ? [{ type: 'step-started', step: step.id, only: retry.only }]
        : [];
    const confirmed: NewReport = { type: 'step-confirmed', step: step.id };
    if (isRead || (!isJudged && output.trim() === '')) {
      const isRetried = !isRead && again.length === 0 && !run.next?.takesConfirmation;
      await controls.report(
        ...(isRetried ? [{ type: 'step-started', step: step.id } as const] : again),
        confirmed,
      );
      return;
    }
    const { events } = await controls.report(...again, {
      type: 'step-finished',
      step: step.id,
      output,
    });
    setOutput('');
    const last = events.at(-1)?.event;
    if (!isJudged && last?.type === 'step-finished' && last.verdict.state === 'to-confirm')
      await controls.report(confirmed);
  }

  const label = isRead ? 'It is as expected' : BUTTONS[needsRecap ? 'playbook' : step.kind];
  const hint = needsRecap
    ? 'The PLAY RECAP at least; after a failure, from the failed task on. Secrets are masked.'
    : 'Secrets are masked before it is stored.';
  return (
    <>
      {takesOutput && (
        <TextArea
          label={isJudged ? 'Output' : 'Output, for the record'}
          hint={hint}
          mono
          rows={isJudged ? 5 : 2}
          wrap="off"
          value={output}
          onValue={setOutput}
        />
      )}
      {isRead && (
        <p className="font-medium">
          Only a person can judge this output. {isJudged && target.verdict?.result.summary}
        </p>
      )}
      <Row>
        {(takesOutput || isRead || step.kind === 'manual') && (
          <ActButton
            variant="primary"
            icon={Check}
            disabled={isJudged && !isRead && output.trim() === ''}
            act={send}
          >
            {label}
          </ActButton>
        )}
        <OtherWays run={run} controls={controls} target={target} />
      </Row>
    </>
  );
}
