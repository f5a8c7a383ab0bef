import type {
  EventOf,
  Plan,
  RunEvent,
  RunProgress,
  Step,
  StepProgress,
  StepState,
} from '../../model';
import { applyDeferral } from './apply-deferral';
import { playbookWithout } from './narrow';
import { needsRecap } from './recap-hosts';
import { batchOf, retryOffer } from './retry';
import { findStep, isSettled, pending, reset, succeeded } from './steps';

type StepEvent = Extract<RunEvent, { type: `step-${string}` }>;

/** Stored runs hold a person's word for shell text that ran a playbook, and it stands there. */
function isSettledByWord({ step, state }: StepProgress): boolean {
  if (state === 'to-confirm') return true;
  if (step.kind === 'check') return false;
  if (state === 'interrupted') return true;
  return step.kind !== 'playbook' && (state === 'pending' || state === 'running');
}

/** No output can prove such a step, or its output was left for a person to read. */
export function takesConfirmation(target: StepProgress): boolean {
  const awaitsOutput = target.state === 'pending' || target.state === 'running';
  return isSettledByWord(target) && !(awaitsOutput && needsRecap(target.step));
}

/** Applies events one at a time. One that makes no sense where it stands changes nothing. */
export class RunFold {
  readonly progress: RunProgress;
  /** Each step as it is run whole, which a narrowed attempt hides for a while. */
  private readonly whole = new Map<string, Step>();
  private turnCameAt: string | undefined;

  constructor(private readonly plan: Plan) {
    const steps = plan.steps.map((step, index) =>
      pending(step, index + 1, step.hold !== undefined || step.id === plan.pointOfNoReturn),
    );
    for (const step of plan.steps) this.whole.set(step.id, step);
    this.progress = {
      status: 'running',
      steps,
      current: steps.length > 0 ? 0 : null,
      deferred: [],
      inventoryChecksum: plan.inventory.checksum,
    };
  }

  apply(event: RunEvent): void {
    const { progress } = this;
    if (progress.status === 'closed' || progress.status === 'abandoned') return;
    if (event.type === 'log' || event.type === 'note') return;
    if (event.type === 'closed' || event.type === 'abandoned') progress.status = event.type;
    else if (event.type === 'paused') progress.status = 'paused';
    else if (event.type === 'resumed') progress.status = 'running';
    else if (event.type === 'stop-asked') progress.stopAfterWave = event.afterWave ?? undefined;
    else if (event.type === 'hosts-deferred') applyDeferral(this.plan, progress, this.whole, event);
    else if ('step' in event) {
      const target = findStep(progress, event.step);
      if (target && event.type === 'go') target.awaitsGo = false;
      else if (target && event.type !== 'go') this.advance(target, event);
    }
    this.turnCameAt = event.at;
    const current = progress.steps.findIndex((one) => !isSettled(one));
    progress.current = current < 0 ? null : current;
    const edited = progress.steps.findLast(
      (one) => one.step.kind === 'inventory' && isSettled(one),
    )?.step;
    progress.inventoryChecksum =
      edited?.kind === 'inventory' ? edited.checksum : this.plan.inventory.checksum;
  }

  private advance(target: StepProgress, event: StepEvent): void {
    const end = (state: StepState): void => {
      Object.assign(target, { state, endedAt: event.at });
      if (isSettled(target)) target.step = this.whole.get(event.step)!;
    };
    const endAttempt = (state: StepState): void => {
      const isUnderWay = ['running', 'to-confirm', 'interrupted'].includes(target.state);
      if (!isUnderWay) this.begin(target, this.turnCameAt ?? event.at, target.only);
      end(state);
    };
    switch (event.type) {
      case 'step-started':
        return this.begin(target, event.at, this.safeNarrowing(event));
      case 'step-finished':
        endAttempt(event.verdict.state);
        target.verdict = event.verdict;
        return;
      case 'step-failed':
        endAttempt('failed');
        target.verdict = {
          state: 'failed',
          result: { outcome: 'fail', summary: event.reason, differences: [] },
        };
        return;
      case 'step-confirmed':
        return isSettledByWord(target) ? endAttempt('done') : undefined;
      case 'step-interrupted':
        return isSettled(target) ? undefined : endAttempt('interrupted');
      case 'step-overridden':
        return isSettled(target) ? undefined : end('overridden');
      case 'step-skipped':
        return target.step.optional && !succeeded(target) ? end('skipped') : undefined;
    }
  }

  /** A narrowing that was not offered is dropped, so the step is judged on all of its hosts. */
  private safeNarrowing({ step, only }: EventOf<'step-started'>): string[] | undefined {
    const offer = retryOffer(this.plan, this.progress);
    const isOffered = offer?.step === step && offer.only?.every((host) => only?.includes(host));
    return isOffered ? only : undefined;
  }

  private begin(target: StepProgress, at: string, only: string[] | undefined): void {
    const { steps } = this.progress;
    const step = this.whole.get(target.step.id)!;
    const spared = only && batchOf(this.plan, { ...target, step }).filter((h) => !only.includes(h));
    Object.assign(target, {
      step: spared && step.kind === 'playbook' ? playbookWithout(step, spared) : step,
      state: 'running',
      attempts: target.attempts + 1,
      startedAt: at,
      endedAt: undefined,
      verdict: undefined,
      only,
    });
    // What later checks saw was the cluster before this attempt, and a wave that goes on ends anew.
    const mayChange = step.kind !== 'check' && step.kind !== 'manual' && step.task !== 'after-wave';
    for (const later of steps.slice(steps.indexOf(target) + 1)) {
      const isOutdated = later.step.kind === 'check' ? mayChange : later.step.task === 'after-wave';
      if (isOutdated && later.state !== 'skipped') reset(later);
    }
  }
}

/** Where a run stands after these events, which are in the order in which they were recorded. */
export function runProgress(plan: Plan, events: readonly RunEvent[]): RunProgress {
  const fold = new RunFold(plan);
  for (const event of events) fold.apply(event);
  return fold.progress;
}
