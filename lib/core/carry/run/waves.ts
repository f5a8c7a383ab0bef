// Where a rolling change stands, wave by wave.
import { groupBy, type RunProgress, type StepProgress, type Wave } from '../../model';
import { isSettled, mayHaveRun, succeeded } from './steps';

export interface WaveProgress extends Wave {
  steps: StepProgress[];
  state: 'done' | 'begun' | 'left';
}

export function wavesOf({ steps }: RunProgress): WaveProgress[] {
  const byNumber = groupBy(steps, ({ step }) => step.wave?.number.toString());
  return [...byNumber.values()].map((own) => {
    const hasBegun = own.some(({ attempts }) => attempts > 0);
    const state = own.every(isSettled) ? 'done' : hasBegun ? 'begun' : 'left';
    return { ...own[0]!.step.wave!, steps: own, state };
  });
}

export const stepOfWave = ({ steps }: WaveProgress, ...tasks: string[]): StepProgress | undefined =>
  steps.find(({ step }) => tasks.includes(step.task ?? ''));

/** The first wave after which the run can still stop, and the last. Undefined where there is none. */
export function stoppableWaves(progress: RunProgress): { from: number; to: number } | undefined {
  const waves = wavesOf(progress);
  const firstLeft = waves.find(({ state, number }) => state === 'left' && number > 1);
  return firstLeft && { from: firstLeft.number - 1, to: waves.at(-1)!.number - 1 };
}

/** The team's `after` of the wave in progress, which is run on abandoning too. A gate changes nothing. */
export function afterOwed(progress: RunProgress): StepProgress | undefined {
  const wave = wavesOf(progress).find(({ steps, state }) => {
    const work = steps.filter(({ step }) => step.task !== 'gate');
    return state !== 'done' && work.some((one) => mayHaveRun(progress, one));
  });
  const after = wave && stepOfWave(wave, 'after-wave');
  return after && !succeeded(after) ? after : undefined;
}

/** The team's `before`, where an attempt to abandon has run its `after` and the wave goes on. */
export function beforeOwed(progress: RunProgress): StepProgress | undefined {
  const wave = wavesOf(progress).find(({ state }) => state === 'begun');
  const after = wave && stepOfWave(wave, 'after-wave');
  return after && succeeded(after) ? stepOfWave(wave, 'before-wave') : undefined;
}
