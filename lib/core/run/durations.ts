import { workOf } from '../lab-runs';
import type { Step } from '../model/plan';
import type { Durations, RunEvent, RunProgress } from '../model/run';
import { succeeded } from './steps';

const SAMPLES_USED = 5;
/** A run on more than twice or under half as many hosts says little about this one. */
const HOST_RATIO = 2;

export interface Measurement {
  stepId: string;
  work: string;
  seconds: number;
  hosts: number;
}

function plannedWork(step: Step): string | undefined {
  if (step.origin !== 'planner' || step.task === undefined) return undefined;
  if (step.kind === 'command') return workOf(step.task);
  return step.kind === 'playbook' ? workOf(step.task, step.argv) : undefined;
}

const hostCount = (step: Step): number => Math.max(step.effects?.touches.count ?? 1, 1);

/** Only steps that went well at the first try, with no pause, tell how long the work takes. */
export function measure(progress: RunProgress, events: readonly RunEvent[]): Measurement[] {
  const pauses = events.filter(({ type }) => type === 'paused').map(({ at }) => Date.parse(at));
  const isTimed = (id: string): boolean =>
    events.some((event) => event.type === 'step-started' && event.step === id);
  return progress.steps.flatMap((one) => {
    const { step, attempts, startedAt = '', endedAt = '' } = one;
    const [work, start, end] = [plannedWork(step), Date.parse(startedAt), Date.parse(endedAt)];
    const wasCut = events.some(
      (event) => event.type === 'step-interrupted' && event.step === step.id,
    );
    if (!work || !succeeded(one) || attempts !== 1 || wasCut || !(end >= start)) return [];
    const seconds = Math.round((end - start) / 1000);
    // Output that is pasted within a minute of its turn was written up afterwards.
    if (!isTimed(step.id) && seconds < 60) return [];
    if (pauses.some((at) => at > start && at < end) || seconds > 86_400) return [];
    return [{ stepId: step.id, work, seconds, hosts: hostCount(step) }];
  });
}

/** The median of the last few like steps, rounded up; undefined where there is none. */
export function measuredMinutes(step: Step, durations: Durations = {}): number | undefined {
  const work = plannedWork(step);
  if (work === undefined || !Object.hasOwn(durations, work)) return undefined;
  const hosts = hostCount(step);
  const minutes = durations[work]!.filter(
    (one) => Math.max(one.hosts / hosts, hosts / one.hosts) <= HOST_RATIO,
  )
    .slice(0, SAMPLES_USED)
    .map((one) => one.minutes)
    .sort((a, b) => a - b);
  const median = minutes[Math.floor(minutes.length / 2)];
  return median === undefined ? undefined : Math.max(Math.ceil(median), 1);
}
