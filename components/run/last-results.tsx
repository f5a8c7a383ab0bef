import type { ReactNode } from 'react';
import { STEP_STATE_LABEL, type StepProgress } from '@/lib/core/model';
import { TONES } from '../ui/status';
import { STATE_TONE, stepName } from './parts';

const MOST_BEFORE = 8;

function Result({ target }: { target: StepProgress }): ReactNode {
  const { state, verdict } = target;
  const { text, icon: Icon } = TONES[STATE_TONE[state]];
  const isJudged = state === 'passed' || state === 'failed' || state === 'unclear';
  return (
    <p className="text-muted flex gap-1.5 text-[13px]">
      <Icon className={`mt-0.5 ${text}`} />
      <span>
        {stepName(target)}: {STEP_STATE_LABEL[state].toLowerCase()}.{' '}
        {isJudged && <span className="wrap-anywhere">{verdict?.result.summary}</span>}
      </span>
    </p>
  );
}

/** How the step before this one ended, and the other checks that were pasted with either. */
export function LastResults({ steps, index }: { steps: StepProgress[]; index: number }): ReactNode {
  const before = steps.slice(0, index).filter(({ state }) => state !== 'skipped');
  const last = before.at(-1);
  const together = before.filter(
    (one) => one === last || (one.step.kind === 'check' && one.endedAt === last?.endedAt),
  );
  const ahead = steps
    .slice(index + 1)
    .filter(({ step, verdict }) => step.kind === 'check' && verdict);
  const shown = [...together.slice(-MOST_BEFORE), ...ahead];
  return shown.map((one) => <Result key={one.step.id} target={one} />);
}
