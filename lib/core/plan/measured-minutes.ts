import type { Durations, Step } from '../model';
import { askedOf, workOf } from '../operations';

const SAMPLES_USED = 5;
/** A run on more than twice or under half as many hosts says little about this one. */
const HOST_RATIO = 2;

export function plannedWork(step: Step): string | undefined {
  if (step.origin !== 'planner' || step.task === undefined) return undefined;
  if (step.kind === 'command') return workOf(step.task);
  return step.kind === 'playbook' ? workOf(step.task, askedOf(step)) : undefined;
}

export const hostCount = (step: Step): number => Math.max(step.effects?.touches.count ?? 1, 1);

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
