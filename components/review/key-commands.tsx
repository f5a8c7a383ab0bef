import type { ReactNode } from 'react';
import { count } from '@/lib/client/format';
import { does, foldWaves, runsPlaybook, type Plan, type Step } from '@/lib/core/model';
import { stepAnchor } from '../plan/findings';
import { CommandLine, StepMarks } from '../plan/step-marks';
import { Prose } from '../ui/text';

const MOST_SHOWN = 8;

type Runnable = Extract<Step, { kind: 'playbook' | 'command' }>;

const isRunnable = (step: Step): step is Runnable =>
  step.kind === 'playbook' || step.kind === 'command';

/** The higher, the more a mistake in it costs. Zero is for what only prepares or tidies. */
function weightOf(step: Runnable): number {
  if (does(step, 'unknown') || step.origin === 'author') return 4;
  if (does(step, 'leave', 'wipe', 'restore')) return 3;
  if (does(step, 'join', 'drain', 'reboot', 'power-off')) return 2;
  return step.kind === 'playbook' && !runsPlaybook(step, 'facts') ? 1 : 0;
}

/** Every changing command of a short plan; of a long one, those that do the most. */
export function KeyCommands({ plan }: { plan: Plan }): ReactNode {
  const all = foldWaves(plan.steps).flatMap(({ steps }) => steps.filter(isRunnable));
  if (all.length === 0) return null;
  const weighty = all.filter(weightOf).sort((a, b) => weightOf(b) - weightOf(a));
  const chosen = all.length <= MOST_SHOWN || weighty.length === 0 ? all : weighty;
  const shown = all.filter((step) => chosen.slice(0, MOST_SHOWN).includes(step));
  const rest = plan.steps.filter(isRunnable).length - shown.length;
  return (
    <section aria-label="Key commands" className="bg-surface min-w-0 rounded-lg border px-4 py-2.5">
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h2 className="font-semibold">Key commands</h2>
        <a href="#steps" className="link text-[13px]">
          {rest > 0 && `${count(rest, 'more command')} among `}
          {count(plan.steps.length, 'step')}
        </a>
      </div>
      <ol className="mt-1 flex flex-col gap-1">
        {shown.map((step) => (
          <li key={step.id}>
            <p className="flex flex-wrap items-center gap-x-2 text-[13px]">
              <a href={`#${stepAnchor(step.id)}`} className="leading-6 font-medium hover:underline">
                <span className="text-muted tabular-nums">{plan.steps.indexOf(step) + 1}.</span>{' '}
                <Prose text={step.title} />
              </a>
              <StepMarks plan={plan} step={step} />
            </p>
            <CommandLine step={step} />
          </li>
        ))}
      </ol>
    </section>
  );
}
