'use client';

import { Flag, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { duration } from '@/lib/client/format';
import type { Plan, Step } from '@/lib/core/model';
import { Notice } from '../ui/notice';
import { StatusBadge } from '../ui/status';
import { Prose } from '../ui/text';
import { ShowClusterButton } from './chosen-step';
import { RuleLink, stepAnchor } from './findings';
import { StepBody } from './step-body';
import { StepsCard } from './steps-card';

const KIND: Record<Step['kind'], string> = {
  inventory: 'Inventory edit',
  playbook: 'Playbook',
  command: 'Command',
  check: 'Read-only check',
  manual: 'Manual',
};
const PHASE = { 'pre-check': 'Pre-check', 'post-check': 'Post-check' };

export function describeStep({ phase, kind, origin, optional }: Step): string {
  const words = [
    phase !== 'change' && PHASE[phase],
    KIND[kind],
    origin === 'author' && "Author's own",
    optional && 'Optional',
  ];
  return words.filter(Boolean).join(' · ');
}

export function StopPoints({ plan, step }: { plan: Plan; step: Step }): ReactNode {
  return (
    <>
      {plan.pointOfNoReturn === step.id && (
        <Notice tone="warn" icon={Flag} title="Point of no return">
          <p>This step cannot be undone. After it, the way back is a fresh join.</p>
        </Notice>
      )}
      {step.hold && (
        <Notice tone="info" icon={Hand} title="Hold point">
          <p>
            <Prose text={step.hold} />
          </p>
        </Notice>
      )}
    </>
  );
}

function Warnings({ plan, step }: { plan: Plan; step: Step }): ReactNode {
  const findings = plan.findings.filter((finding) => finding.step === step.id);
  return (
    <>
      <StopPoints plan={plan} step={step} />
      {findings.map((finding) => (
        <p key={finding.id} className="leading-6">
          <StatusBadge status={finding.severity} /> <RuleLink rule={finding.rule} />{' '}
          <Prose text={finding.message} />
        </p>
      ))}
    </>
  );
}

interface StepFrameProps {
  number: number;
  title: string;
  /** Missing while the editor waits for a step to be planned. */
  planned?: { plan: Plan; step: Step };
  controls?: ReactNode;
  children?: ReactNode;
}

export function StepFrame({
  number,
  title,
  planned,
  controls,
  children,
}: StepFrameProps): ReactNode {
  const changes = planned && planned.step.kind !== 'check';
  return (
    <li
      id={planned && stepAnchor(planned.step.id)}
      className="target:bg-accent-soft/50 flex flex-col gap-2.5 px-4 py-3.5"
    >
      <div className="flex flex-wrap items-start gap-x-3 gap-y-1">
        <span
          className={`mt-0.5 flex h-6 min-w-6 items-center justify-center rounded-full text-xs font-semibold tabular-nums ${changes ? 'bg-ink text-surface' : 'text-muted border-line-strong border'}`}
        >
          {number}
        </span>
        <div className="min-w-0 flex-1 basis-52">
          <h3 className="font-semibold">
            <Prose text={title} />
          </h3>
          <p className="text-muted text-xs">
            {planned ? describeStep(planned.step) : 'Not checked yet'}
          </p>
        </div>
        {controls}
        {planned && <ShowClusterButton id={planned.step.id} number={number} />}
      </div>
      <div className="flex flex-col gap-2.5 empty:hidden sm:pl-9">
        {planned && <Warnings {...planned} />}
        {children}
      </div>
    </li>
  );
}

export function StepList({ plan }: { plan: Plan }): ReactNode {
  const rowsOf = (steps: Step[]): ReactNode =>
    steps.map((step) => (
      <StepFrame
        key={step.id}
        number={plan.steps.indexOf(step) + 1}
        title={step.title}
        planned={{ plan, step }}
        controls={
          <span className="text-muted text-xs leading-8 max-sm:mr-auto max-sm:pl-9">
            Estimate: {duration(step.estimatedMinutes)}
          </span>
        }
      >
        <StepBody step={step} />
      </StepFrame>
    ));
  return <StepsCard plan={plan} className="divide-y" rowsOf={rowsOf} />;
}
