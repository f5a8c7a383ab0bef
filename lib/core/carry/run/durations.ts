import type { RunEvent, RunProgress } from '../../model';
import { hostCount, plannedWork } from '../../plan';
import { succeeded } from './steps';

export interface Measurement {
  stepId: string;
  work: string;
  seconds: number;
  hosts: number;
}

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
