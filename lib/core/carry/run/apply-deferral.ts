import type { EventOf, Plan, RunProgress, Step, StepProgress } from '../../model';
import { deferralStep } from './deferral';
import { actionsWithout, stepWithout, titleWithout } from './narrow';
import { isSettled, joiningWorkers, pending, reset, succeeded } from './steps';

/** A playbook whose other hosts all finished is done. Any other step starts afresh. */
function carryOn(target: StepProgress, step: Step, deferred: readonly string[]): void {
  const isOwed = target.verdict?.hosts?.some(
    ({ host, state }) => state !== 'finished' && !deferred.includes(host),
  );
  Object.assign(target, { step, only: undefined });
  if (isOwed === false) target.state = 'done';
  else reset(target);
}

/** `whole` holds each step as it is run when it is not narrowed, and is kept up to date. */
export function applyDeferral(
  plan: Plan,
  progress: RunProgress,
  whole: Map<string, Step>,
  event: EventOf<'hosts-deferred'>,
): void {
  const { steps, current, deferred } = progress;
  if (current === null) return;
  const gone = { hosts: event.hosts, nodes: event.deferral.nodes };
  const joining = new Set(joiningWorkers(plan));
  deferred.push(...event.hosts);

  // The hold of a batch that is left empty passes to the next one.
  let hold: string | undefined;
  for (const target of steps.filter(({ state }) => state !== 'skipped')) {
    const title = titleWithout(whole.get(target.step.id)!, deferred);
    target.step = { ...target.step, title };
    let step = stepWithout({ ...whole.get(target.step.id)!, title }, gone, joining);
    if (!step) {
      if (target.awaitsGo) hold = target.step.hold;
      if (!succeeded(target)) Object.assign(target, { state: 'skipped', awaitsGo: false });
      continue;
    }
    if (hold !== undefined && step.kind === 'playbook') {
      step = { ...step, hold };
      target.awaitsGo = true;
      hold = undefined;
    }
    if (target.attempts === 0) step = actionsWithout(step, event.hosts);
    whole.set(step.id, step);
    if (!isSettled(target) || step.phase === 'post-check') carryOn(target, step, deferred);
  }

  const edit = deferralStep(event);
  whole.set(edit.id, edit);
  steps.splice(current, 0, pending(edit, null));
}
