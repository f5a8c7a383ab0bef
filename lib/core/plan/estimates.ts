import { counted, type PlanRequest, type Step } from '../model';
import { measuredMinutes } from './measured-minutes';

/** The author's figure comes first, then what earlier runs took, then the built-in guess. */
export function withEstimates(
  steps: readonly Step[],
  { change, durations = {} }: PlanRequest,
): { steps: Step[]; assumptions: string[] } {
  const stated = new Map(Object.entries(change.estimates ?? {}));
  const measured = steps.map((step) =>
    stated.has(step.id) ? undefined : measuredMinutes(step, durations),
  );
  const count = measured.filter((minutes) => minutes !== undefined).length;
  const assumption = `The estimates for ${counted(count, 'step')} come from this cluster’s earlier runs.`;
  return {
    steps: steps.map((step, index) => ({
      ...step,
      estimatedMinutes: stated.get(step.id) ?? measured[index] ?? step.estimatedMinutes,
    })),
    assumptions: count > 0 ? [assumption] : [],
  };
}
