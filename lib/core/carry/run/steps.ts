import { expandHostRange } from '../../inventory';
import {
  ROLES,
  type Plan,
  type RunProgress,
  type Step,
  type StepProgress,
  type StepState,
} from '../../model';

const SETTLED: readonly StepState[] = ['passed', 'done', 'overridden', 'skipped'];

/** The run may go past a step in this state. */
export const isSettled = ({ state }: StepProgress): boolean => SETTLED.includes(state);
export const succeeded = ({ state }: StepProgress): boolean =>
  state === 'passed' || state === 'done';

export function pending(step: Step, number: number | null, awaitsGo = false): StepProgress {
  return { step, number, state: 'pending', awaitsGo, attempts: 0 };
}

/** The step is to be run afresh. Its earlier attempts still count. */
export function reset(target: StepProgress): void {
  const cleared = { startedAt: undefined, endedAt: undefined, verdict: undefined, only: undefined };
  Object.assign(target, { ...cleared, state: 'pending' });
}

export function currentStep({ steps, current }: RunProgress): StepProgress | undefined {
  return current === null ? undefined : steps[current];
}

export function findStep({ steps }: RunProgress, id: string): StepProgress | undefined {
  return steps.find(({ step }) => step.id === id);
}

export function stepLabel({ number, step }: StepProgress): string {
  return number === null ? `The added step (${step.title})` : `Step ${number}`;
}

export function touchedHosts(step: Step): string[] {
  return step.effects?.touches.names.flatMap((name) => expandHostRange(name)) ?? [];
}

/** The hosts that are new to the cluster and join as workers alone. */
export function joiningWorkers({ hosts, topology }: Plan): string[] {
  const leaving = new Set(hosts.leaving);
  const others = new Set(
    ROLES.flatMap((role) => [
      ...topology.before[role].filter((host) => !leaving.has(host)),
      ...(role === 'worker' ? [] : topology.after[role]),
    ]),
  );
  const workers = new Set(topology.after.worker);
  return hosts.joining.filter((host) => workers.has(host) && !others.has(host));
}

/** The wave that has just ended, where the next is about to begin. */
export function waveJustEnded(progress: RunProgress): number | undefined {
  const next = currentStep(progress)?.step.wave?.number;
  if (next === undefined || next === 1) return undefined;
  const hasBegun = progress.steps.some(
    ({ step, attempts }) => step.wave?.number === next && attempts > 0,
  );
  return hasBegun ? undefined : next - 1;
}

/** The run has reached the stop that was asked for, and takes no further step. */
export function isStopDue(progress: RunProgress): boolean {
  const { stopAfterWave } = progress;
  return stopAfterWave !== undefined && (waveJustEnded(progress) ?? 0) >= stopAfterWave;
}

/** A person may have run the current step without saying so. */
export function mayHaveRun(progress: RunProgress, target: StepProgress): boolean {
  if (target.attempts > 0) return true;
  return target === currentStep(progress) && !target.awaitsGo && !isStopDue(progress);
}
