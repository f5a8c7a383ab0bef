// A client component, so that the page carries its steps once as data and not again as elements.
'use client';

import type { ReactNode } from 'react';
import { duration } from '@/lib/client/format';
import type { Comment } from '@/lib/contract/review';
import type { Plan, Step } from '@/lib/core/model';
import { ShowClusterButton } from '../plan/chosen-step';
import { RuleLink, stepAnchor } from '../plan/findings';
import { Instruction, StepBody } from '../plan/step-body';
import { StopPoints, describeStep } from '../plan/step-list';
import { CommandLine, StepMarks } from '../plan/step-marks';
import { StepsCard } from '../plan/steps-card';
import { Disclosure } from '../ui/layout';
import { Prose } from '../ui/text';
import { StepComments, type Target } from './comments';
import { StepRow } from './step-row';

interface ReviewStepsProps {
  plan: Plan;
  comments: Comment[];
  target: Target;
  inventoryUrl?: string;
  /** The page has the quorum timeline, which a step can be shown on. */
  hasTimeline: boolean;
}

/** An author's steps are numbered by place, so an id alone may be another revision's step. */
const commentsOn = ({ id, title }: Step, comments: Comment[]): Comment[] =>
  comments.filter(({ step }) => step?.id === id && step.title === title);

/** The planner's titles say what each of several edits does, so those diffs start folded. */
function inlineInstruction({ steps }: Plan, step: Step): ReactNode {
  if (step.kind === 'manual') return null;
  if (step.kind !== 'inventory') return <CommandLine step={step} />;
  const isOnlyEdit = steps.filter(({ kind }) => kind === 'inventory').length === 1;
  return isOnlyEdit || step.origin === 'author' ? <Instruction step={step} /> : null;
}

/** The planner gives each host its own step, and names the host in the title. */
function earlierTwin({ steps }: Plan, step: Step): Step | undefined {
  if (step.kind !== 'command' || step.origin !== 'planner' || step.wave) return undefined;
  const first = steps.find((one) => one.kind === 'command' && one.command === step.command);
  return first === step ? undefined : first;
}

function Row({ step, ...page }: ReviewStepsProps & { step: Step }): ReactNode {
  const { plan, target, inventoryUrl, hasTimeline } = page;
  const number = plan.steps.indexOf(step) + 1;
  const comments = commentsOn(step, page.comments);
  const findings = plan.findings.filter((finding) => finding.step === step.id);
  const twin = earlierTwin(plan, step);
  const instruction = twin ? null : inlineInstruction(plan, step);
  return (
    <StepRow
      anchor={stepAnchor(step.id)}
      title={
        <>
          <span className="text-muted tabular-nums">{number}.</span> <Prose text={step.title} />
        </>
      }
      marks={
        <>
          <StepMarks plan={plan} step={step} />
          {twin && (
            <span className="text-muted text-xs">
              The same command as step {plan.steps.indexOf(twin) + 1}
            </span>
          )}
          {findings.map(({ id, rule }) => (
            <RuleLink key={id} rule={rule} />
          ))}
        </>
      }
      beside={instruction}
      startsOpen={comments.length > 0}
    >
      <p className="text-muted flex items-center gap-2 text-xs">
        {describeStep(step)} · about {duration(step.estimatedMinutes)}
        {hasTimeline && <ShowClusterButton id={step.id} number={number} />}
      </p>
      <StopPoints plan={plan} step={step} />
      <StepBody step={step} inventoryUrl={inventoryUrl} hideInstruction={Boolean(instruction)} />
      <StepComments target={target && { ...target, step: step.id }} comments={comments} />
    </StepRow>
  );
}

/** Neighbouring checks with nothing to remark on make one group; any other step is its own. */
function groupsOf(
  steps: Step[],
  { plan, comments }: ReviewStepsProps,
): { folded: boolean; steps: Step[] }[] {
  const groups: ReturnType<typeof groupsOf> = [];
  for (const step of steps) {
    const folded =
      step.kind === 'check' &&
      step.origin === 'planner' &&
      !step.hold &&
      !plan.findings.some((finding) => finding.step === step.id) &&
      commentsOn(step, comments).length === 0;
    const last = groups.at(-1);
    if (folded && last?.folded) last.steps.push(step);
    else groups.push({ folded, steps: [step] });
  }
  return groups;
}

function checksSummary({ steps: all }: Plan, checks: Step[]): ReactNode {
  const first = all.indexOf(checks[0]!) + 1;
  const numbers = checks.length > 1 ? `${first}–${first + checks.length - 1}` : first;
  const what = checks.length > 1 ? 'Read-only checks' : checks[0]!.title;
  return (
    <span className="font-normal">
      {numbers}. <Prose text={what} />
    </span>
  );
}

function rowsOf(run: Step[], page: ReviewStepsProps): ReactNode {
  return groupsOf(run, page).flatMap(({ folded, steps }) => {
    const rows = steps.map((step) => <Row key={step.id} step={step} {...page} />);
    if (!folded) return rows;
    return (
      <li key={steps[0]!.id} className="px-4">
        <Disclosure summary={checksSummary(page.plan, steps)}>
          <ol className="mb-2 border-l">{rows}</ol>
        </Disclosure>
      </li>
    );
  });
}

/** Every step in order. Each changing command is shown whole, and the rest is a click away. */
export function ReviewSteps(props: ReviewStepsProps): ReactNode {
  return <StepsCard plan={props.plan} className="py-2" rowsOf={(steps) => rowsOf(steps, props)} />;
}
