import type { Plan, Step, WindowFit } from '../model';

export const MINUTE_MS = 60_000;

const minutesOf = (steps: readonly Step[]): number =>
  steps.reduce((sum, step) => sum + step.estimatedMinutes, 0);

/** Undoing a step is taken to last as long as doing it. Past the point of no return nothing is undone. */
function backoutMinutes({
  steps,
  pointOfNoReturn,
}: Pick<Plan, 'steps' | 'pointOfNoReturn'>): number {
  const noReturn = steps.findIndex(({ id }) => id === pointOfNoReturn);
  const undoable = noReturn < 0 ? steps : steps.slice(0, noReturn);
  return minutesOf(undoable.filter(({ kind }) => kind !== 'check'));
}

export function windowFit(plan: Pick<Plan, 'steps' | 'pointOfNoReturn' | 'window'>): WindowFit {
  const lengths = { estimateMinutes: minutesOf(plan.steps), backoutMinutes: backoutMinutes(plan) };
  if (!plan.window) return { ...lengths, window: null };

  const end = Date.parse(plan.window.end);
  const beforeEnd = (minutes: number): string => new Date(end - minutes * MINUTE_MS).toISOString();
  const minutes = Math.floor((end - Date.parse(plan.window.start)) / MINUTE_MS);
  const needed = lengths.estimateMinutes + lengths.backoutMinutes;
  return {
    ...lengths,
    window: {
      minutes,
      fits: needed <= minutes,
      latestStart: beforeEnd(needed),
      latestBackoutStart: beforeEnd(lengths.backoutMinutes),
    },
  };
}
