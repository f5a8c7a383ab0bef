import {
  changesMembership,
  does,
  listed,
  runsPlaybook,
  type Plan,
  type Retry,
  type RunProgress,
  type StepProgress,
} from '../../model';
import { limitOf } from './narrow';
import { currentStep, joiningWorkers } from './steps';

/** The new workers in the limit of a scale.yml run. No other step is ever narrowed. */
export function batchOf(plan: Plan, { step }: StepProgress): string[] {
  if (!runsPlaybook(step, 'scale') || changesMembership(step)) return [];
  const workers = new Set(joiningWorkers(plan));
  return limitOf(step)?.filter((part) => workers.has(part)) ?? [];
}

function whole({ step }: StepProgress, why: string): Retry {
  if (does(step, 'unknown')) {
    const unchecked =
      'Quorate cannot tell what this step does. See how far it got before you run it again.';
    return { step: step.id, why: unchecked, lookFirst: true };
  }
  const lookFirst = changesMembership(step);
  const careful =
    'This step changes who is in the cluster, so it is never narrowed. Read the member list and the Nodes first: it may have done its work before it failed.';
  return { step: step.id, why: lookFirst ? careful : why, lookFirst };
}

function narrowed(plan: Plan, target: StepProgress, unfinished: readonly string[]): Retry {
  const batch = batchOf(plan, target);
  if (batch.length === 0) {
    const shared = 'Hosts in this playbook depend on one another, so it is repeated whole.';
    return whole(target, target.step.kind === 'playbook' ? shared : 'It is repeated whole.');
  }
  const only = batch.filter((host) => unfinished.includes(host));
  const outsiders = unfinished.filter((host) => !batch.includes(host));
  if (outsiders.length > 0) return whole(target, `Every new host depends on ${listed(outsiders)}.`);
  if (only.length === 0 || only.length === batch.length) {
    const stopped = target.verdict?.hosts?.some(({ state }) => state === 'stopped');
    const why = stopped
      ? 'Kubespray stops every host when one fails, so failed=0 does not mean finished. Nothing shows that the others went on, so they are run again too.'
      : 'No host of this run is known to have finished.';
    return whole(target, why);
  }
  const companions = limitOf(target.step)!.filter((part) => !batch.includes(part));
  const kept = companions.length > 0 ? ` The limit keeps ${listed(companions)}.` : '';
  const why = `The other hosts finished, and their facts are in the controller’s cache.${kept}`;
  return { step: target.step.id, only, why, lookFirst: false };
}

function unfinishedHosts(target: StepProgress, deferred: readonly string[]): string[] {
  const hosts = target.verdict?.hosts?.filter(({ state }) => state !== 'finished');
  return (hosts?.map(({ host }) => host) ?? target.only ?? []).filter(
    (host) => !deferred.includes(host),
  );
}

/** The playbook or command whose work the current check looks at. */
function checkedStep({ steps, current }: RunProgress): StepProgress | undefined {
  const before = steps
    .slice(0, current ?? 0)
    .findLast(({ step, number }) => step.kind !== 'check' && number !== null);
  const isRunnable = before?.step.kind === 'playbook' || before?.step.kind === 'command';
  return isRunnable && before.state !== 'skipped' ? before : undefined;
}

/** What may be run again now: a step that went wrong, or the step before a check that failed. */
export function retryOffer(plan: Plan, progress: RunProgress): Retry | undefined {
  const now = currentStep(progress);
  if (!now || !['failed', 'unclear', 'interrupted'].includes(now.state)) return undefined;
  if (now.step.kind !== 'check')
    return narrowed(plan, now, unfinishedHosts(now, progress.deferred));

  const before = checkedStep(progress);
  if (!before || now.state !== 'failed' || now.step.phase !== 'change') return undefined;
  const notReady = now.verdict?.result.differences.map(({ subject }) => subject) ?? [];
  const batch = batchOf(plan, before);
  const isTold = before.state !== 'overridden' && notReady.every((name) => batch.includes(name));
  return narrowed(plan, before, isTold ? notReady : []);
}
