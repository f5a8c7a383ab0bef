import {
  restsOnChecksum,
  type Plan,
  type RecordedEvent,
  type RunProgress,
  type RunReport,
  type StepProgress,
  type Unmet,
} from '../../model';
import { movedBy } from './facts';
import { takesConfirmation } from './progress';
import { retryOffer } from './retry';
import { currentStep, findStep, isSettled, isStopDue, stepLabel, succeeded } from './steps';

const unmet = (code: string, cause: string): Unmet[] => [{ code, cause }];

export interface RunState {
  plan: Plan;
  progress: RunProgress;
  events: readonly RecordedEvent[];
}

/** Whoever last worked on a step, brought a runner in or started the run. */
export function operatorOf({ events }: RunState): RecordedEvent['actor'] | undefined {
  return events.findLast(({ event }) => /^(step-|started$|runner-joined$)/.test(event.type))?.actor;
}

export function needsSecondPerson({ plan, events }: RunState, stepId: string): boolean {
  const first = events[0]?.event;
  return stepId === plan.pointOfNoReturn && first?.type === 'started' && first.secondPerson;
}

export function secondPersonGate(state: RunState, stepId: string, userId: string): Unmet[] {
  if (!needsSecondPerson(state, stepId) || operatorOf(state)?.id !== userId) return [];
  return unmet(
    'second-person',
    'This cluster’s policy asks a second person to say go at the point of no return. Send them this page’s address.',
  );
}

/** For each way in which a host moves, the last check that looks at it afterwards. */
function lastProofs({ steps }: RunProgress): Set<StepProgress | undefined> {
  const proofs = new Map<string, StepProgress | undefined>();
  for (const one of steps.filter(({ state }) => state !== 'skipped')) {
    for (const { what, host } of movedBy(one.step)) proofs.set(`${what} ${host}`, undefined);
    for (const { what, host } of one.step.verifies ?? []) {
      if (proofs.has(`${what} ${host}`)) proofs.set(`${what} ${host}`, one);
    }
  }
  return new Set(proofs.values());
}

/** What the stored cluster will rest on, and was overridden or never run. */
export function unprovenChecks(progress: RunProgress): StepProgress[] {
  const proofs = lastProofs(progress);
  const lastEdit = progress.steps.findLast(({ step }) => step.kind === 'inventory');
  return progress.steps.filter((one) => {
    const isPostCheck = one.step.phase === 'post-check' && one.step.kind === 'check';
    return (isPostCheck || proofs.has(one) || one === lastEdit) && !succeeded(one);
  });
}

/** Closing stores the planned files, so nobody's word stands in for a checksum that failed. */
function checksumGate({ events }: RunState, target: StepProgress, report: RunReport): Unmet[] {
  const { id } = target.step;
  if (!restsOnChecksum(target.step)) return [];
  const hasFailed = events.some(
    ({ event }) =>
      event.type === 'step-finished' && event.step === id && event.verdict.state === 'failed',
  );
  const isWaved =
    report.type === 'step-overridden' || (report.type === 'step-confirmed' && hasFailed);
  if (!isWaved) return [];
  return unmet(
    'checksum',
    `${stepLabel(target)} goes on only with the planned checksum. Restore the files, or abandon the run and import them.`,
  );
}

/** Whether it is this step's turn. Otherwise the page that sent the report was out of date. */
function turnGate(state: RunState, target: StepProgress, report: RunReport): Unmet[] {
  const { plan, progress } = state;
  const now = currentStep(progress);
  const offer = retryOffer(plan, progress);
  if (report.type === 'step-started' && report.only) {
    const isOffered = offer?.step === report.step && offer.only?.join() === report.only.join();
    if (!isOffered) return unmet('not-narrowable', 'This step cannot be narrowed to those hosts.');
  }
  if (target === now) return [];
  if (report.type === 'step-started' && offer?.step === report.step) return [];
  const isRecheck = report.type === 'step-started' || report.type === 'step-finished';
  if (isRecheck && target.state === 'overridden' && unprovenChecks(progress).includes(target))
    return [];
  const where = now ? `The run is at ${stepLabel(now).toLowerCase()}.` : 'No step is left.';
  const what = isSettled(target) ? 'is already finished' : 'is not next';
  return unmet('out-of-turn', `${stepLabel(target)} ${what}. ${where}`);
}

function stepGate(state: RunState, target: StepProgress, report: RunReport, by: string): Unmet[] {
  const { id, optional } = target.step;
  const label = stepLabel(target);
  if (report.type === 'go') {
    if (!target.awaitsGo) return unmet('no-hold', `${label} is not waiting for a go.`);
    return secondPersonGate(state, id, by);
  }
  if (report.type === 'step-skipped')
    return optional ? [] : unmet('not-optional', `${label} is not optional.`);
  if (target.awaitsGo) return unmet('hold', `${label} is a hold point, and nobody has said go.`);
  const go = state.events.findLast(({ event }) => event.type === 'go' && event.step === id);
  if (
    needsSecondPerson(state, id) &&
    go?.source === 'browser' &&
    go.actor.id === by &&
    target.attempts === 0
  )
    return unmet('second-person', 'You said go, so the operator must carry this step out.');
  if (report.type === 'step-confirmed' && !takesConfirmation(target))
    return unmet('needs-output', `${label} is judged by its output. Give that, or retry it.`);
  if (report.type === 'step-overridden' && target.attempts === 0)
    return unmet('not-tried', `${label} has not been tried, so there is nothing to override.`);
  return checksumGate(state, target, report);
}

/** What stops a person from reporting this now. A runner reports what has happened, and skips it. */
export function reportGate(state: RunState, report: RunReport, userId: string): Unmet[] {
  const { progress } = state;
  const isPaused = progress.status === 'paused';
  if (report.type === 'note' || report.type === 'log' || report.type === 'stop-asked') return [];
  if (report.type === 'resumed') return isPaused ? [] : unmet('not-paused', 'It is not paused.');
  if (isPaused) return unmet('paused', 'The run is paused. Resume it first.');
  if (report.type === 'paused' || report.type === 'hosts-deferred') return [];

  if (isStopDue(progress))
    return unmet('stop-due', 'The run is to stop here. Stop it, or take that back.');
  const target = findStep(progress, report.step);
  if (!target) return unmet('no-such-step', `This plan has no step "${report.step}".`);
  const turn = turnGate(state, target, report);
  return turn.length > 0 ? turn : stepGate(state, target, report, userId);
}

/** An override lets a run go on past a check of the end state, and never lets it close. */
export function closeGate(progress: RunProgress): Unmet[] {
  const open = progress.steps.filter((one) => !isSettled(one));
  const unproven = unprovenChecks(progress).filter(isSettled);
  const more = open.length > 1 ? `, nor are ${open.length - 1} more` : '';
  return [
    ...open.slice(0, 1).map((one) => ({
      code: 'steps-left',
      cause: `${stepLabel(one)} is not finished${more}.`,
    })),
    ...unproven.map((one) => ({
      code: 'post-check',
      cause: `${stepLabel(one)} must pass before the change can close: ${one.step.title}.`,
    })),
  ];
}
