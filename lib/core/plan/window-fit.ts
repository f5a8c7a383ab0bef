import { groupBy, type Plan, type Step, type WindowFit } from '../model';

export const MINUTE_MS = 60_000;

const minutesOf = (steps: readonly Step[]): number =>
  steps.reduce((sum, step) => sum + step.estimatedMinutes, 0);

/**
 * Undoing a step is taken to last as long as doing it. Past the point of no return nothing is
 * undone, and of the waves only the one in progress: the others' hosts are in service.
 */
function backoutMinutes({
  steps,
  pointOfNoReturn,
}: Pick<Plan, 'steps' | 'pointOfNoReturn'>): number {
  const noReturn = steps.findIndex(({ id }) => id === pointOfNoReturn);
  const undoable = noReturn < 0 ? steps : steps.slice(0, noReturn);
  const changing = undoable.filter(({ kind }) => kind !== 'check');
  const waves = groupBy(changing, ({ wave }) => wave?.number.toString());
  const longestWave = Math.max(0, ...[...waves.values()].map(minutesOf));
  return minutesOf(changing.filter(({ wave }) => !wave)) + longestWave;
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
