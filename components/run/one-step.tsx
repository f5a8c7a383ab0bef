'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '@/lib/client/api';
import type { RunPage, RunView } from '@/lib/contract/runs';
import type { StepProgress } from '@/lib/core/model';
import { CodeBlock, Diff } from '../ui/code';
import { Disclosure } from '../ui/layout';
import { Facts, Prose } from '../ui/text';
import { Where, type RunProps } from './parts';
import { ReportForm } from './report-form';
import { LiveLog } from './runner';
import { LookFirst } from './trouble';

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
      {command && <CodeBlock caption={<Where run={run} place={step.where} />} text={command} />}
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

interface OneStepProps extends RunProps {
  page: RunPage;
  target: StepProgress;
  mayReport: boolean;
}

/** A step's command, what to expect of it, and where to report it. */
export function OneStep({ run, controls, page, target, mayReport }: OneStepProps): ReactNode {
  const { step, awaitsGo } = target;
  const isPaused = run.progress.status === 'paused';
  const mustLook = run.retry?.step === step.id && run.retry.lookFirst;
  const download = apiUrl(
    `/changes/${controls.changeId}/revisions/${page.revision}/inventory?step=${encodeURIComponent(step.id)}`,
  );
  const instruction = (
    <Instruction run={run} target={target} download={page.mayRun ? download : undefined} />
  );
  return (
    <>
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
    </>
  );
}
