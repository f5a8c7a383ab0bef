import { describe, expect, it } from 'vitest';
import { add } from '@/test/plans';
import { passingOutput } from '@/test/run-output';
import { runOf } from '@/test/runs';
import { measuredMinutes } from '../../plan/measured-minutes';
import { measure } from './durations';

const at = (minute) => new Date(Date.UTC(2030, 0, 1, 0, minute)).toISOString();

function measured(meanwhile = () => undefined) {
  const run = runOf([add('w4')]).passUntil('join:w4');
  run.send('step-started', { at: at(0) });
  meanwhile(run);
  run.finish(passingOutput(run.now().step), { at: at(21) });
  return measure(
    run.progress,
    run.events.map(({ event }) => event),
  );
}

describe('durations', () => {
  it('are taken from timed steps, and not from those written up in a moment', () => {
    expect(measured()).toEqual([
      { stepId: 'join:w4', work: 'join scale.yml', seconds: 1260, hosts: 1 },
    ]);
  });

  it.each(['paused', 'step-started', 'step-interrupted'])('are not taken across %s', (type) => {
    expect(measured((run) => run.send(type, { at: at(5) }))).toEqual([]);
  });

  it('give the median of the last five runs of a like size', () => {
    const step = runOf([add('w9')]).plan.steps.find(({ id }) => id === 'join:w9');
    const of = (minutes, hosts) => ({
      'join scale.yml': minutes.map((one) => ({ minutes: one, hosts })),
    });
    expect(measuredMinutes(step, of([10, 90, 11.2, 12, 3, 99, 99], 2))).toBe(12);
    expect(measuredMinutes(step, of([10], 7))).toBeUndefined();
  });
});
