// What an ended run leaves of the operations on hosts that stay.
import { matchHosts } from '../../inventory';
import { does, type Asked, type Cluster, type Operation, type StepProgress } from '../../model';
import type { EndedRun } from './ended';
import { isSettled, mayHaveRun, succeeded } from './steps';
import { stepOfWave, wavesOf, type WaveProgress } from './waves';

export const WORK_TASKS = ['work', 'work-by-hand'];
export const LABEL_TASKS = ['write-labels', 'label', 'taint', 'check-labels', 'check-taints'];

export const stepsOfTasks = ({ progress }: EndedRun, ...tasks: string[]): StepProgress[] =>
  progress.steps.filter(({ step }) => tasks.includes(step.task ?? ''));

function hostsLeft({ progress }: EndedRun, task: string): string[] {
  return wavesOf(progress)
    .filter((wave) => wave.state !== 'done' && stepOfWave(wave, task))
    .flatMap(({ hosts }) => hosts);
}

/** Gives each `maintain`, asked in turn, the wave of each of its hosts. One host may be in several. */
export function maintenanceWaves(
  { progress }: EndedRun,
  { view }: Cluster,
): (asked: Asked<'maintain'>) => [string, WaveProgress][] {
  const waiting = new Map<string, WaveProgress[]>();
  for (const wave of wavesOf(progress).filter((one) => stepOfWave(one, ...WORK_TASKS, 'reboot'))) {
    for (const host of wave.hosts) waiting.set(host, [...(waiting.get(host) ?? []), wave]);
  }
  return ({ hosts }) =>
    matchHosts(hosts, view.groups).hosts.flatMap((host) => {
      const wave = waiting.get(host)?.shift();
      return wave ? [[host, wave]] : [];
    });
}

function upgradeLeft(run: EndedRun, asked: Asked<'upgrade'>, before: Cluster): Operation[] {
  const core = wavesOf(run.progress).find((wave) => stepOfWave(wave, 'upgrade-core'));
  if (core && core.state !== 'done') {
    // Once it has begun, the stored inventory has the new version.
    const hasBegun = mayHaveRun(run.progress, stepOfWave(core, 'upgrade-core')!);
    const from = asked.from ?? (hasBegun ? before.settings.kubeVersion : undefined);
    return [{ upgrade: { ...asked, from } }];
  }
  const hosts = hostsLeft(run, 'upgrade');
  return hosts.length > 0 ? [{ upgrade: { ...asked, hosts: hosts.join(',') } }] : [];
}

/** Its own steps end with the checks that follow the member's start. */
function isRepaired({ progress: { steps } }: EndedRun, host: string): boolean {
  const start = steps.findIndex(
    ({ step: { task, where } }) =>
      task === 'start-member' && where.on === 'hosts' && where.hosts.includes(host),
  );
  const proof = steps
    .slice(start)
    .find(({ step }) => step.verifies?.some((fact) => fact.host === host));
  return proof !== undefined && isSettled(proof);
}

const restoreOf = ({ progress }: EndedRun): StepProgress | undefined =>
  progress.steps.find(({ step }) => does(step, 'restore'));

/** A second restore would lose data again, so what follows the first is left to a person. */
export function recoveryStepsLeft(run: EndedRun): StepProgress[] {
  const { steps } = run.progress;
  const restore = restoreOf(run);
  if (!restore || !succeeded(restore)) return [];
  const last = steps.findLastIndex(({ step }) => step.task === 'start-api-server');
  return steps.slice(steps.indexOf(restore), last + 1).filter((one) => !isSettled(one));
}

/** `before` is the cluster that the plan started from. */
export function upkeepLeft(
  run: EndedRun,
  asked: readonly Operation[],
  before: Cluster,
): Operation[] {
  const wavesFor = maintenanceWaves(run, before);
  return asked.flatMap((operation): Operation[] => {
    if ('maintain' in operation) {
      const left = wavesFor(operation.maintain).filter(([, wave]) => wave.state !== 'done');
      const hosts = left.map(([host]) => host).join(',');
      return hosts ? [{ maintain: { ...operation.maintain, hosts } }] : [];
    }
    if ('renew' in operation) {
      const named = matchHosts(operation.renew.hosts, before.view.groups).hosts;
      const hosts = hostsLeft(run, 'renew').filter((host) => named.includes(host));
      return hosts.length > 0 ? [{ renew: { hosts: hosts.join(',') } }] : [];
    }
    if ('upgrade' in operation) return upgradeLeft(run, operation.upgrade, before);
    if ('label' in operation)
      return stepsOfTasks(run, ...LABEL_TASKS).every(isSettled) ? [] : [operation];
    if ('repair' in operation) return isRepaired(run, operation.repair.host) ? [] : [operation];
    if ('recover' in operation) {
      const restore = restoreOf(run);
      return restore && succeeded(restore) ? [] : [operation];
    }
    return [];
  });
}
