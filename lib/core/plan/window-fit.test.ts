import { expect, it } from 'vitest';
import { overlap } from '../carry';
import { windowFit } from './window-fit';

const steps = [
  { id: 'look', kind: 'check', estimatedMinutes: 10 },
  { id: 'join', kind: 'playbook', estimatedMinutes: 60 },
  { id: 'remove', kind: 'playbook', estimatedMinutes: 50 },
];
const fitOf = (start, end, pointOfNoReturn = 'remove') =>
  windowFit({ steps, pointOfNoReturn, window: start && { start, end, timeZone: 'Europe/Berlin' } });

it('backs out only the changing steps before the point of no return', () => {
  expect(fitOf()).toEqual({ estimateMinutes: 120, backoutMinutes: 60, window: null });
  expect(fitOf(undefined, undefined, null).backoutMinutes).toBe(110);
});

it('backs out one wave, however many there are', () => {
  const steps = [1, 2, 3].map((number) => ({
    kind: 'command',
    estimatedMinutes: 10 * number,
    wave: { number },
  }));
  const all = [{ kind: 'manual', estimatedMinutes: 5 }, ...steps];
  expect(windowFit({ steps: all, pointOfNoReturn: null }).backoutMinutes).toBe(35);
});

it('fits a window that is exactly long enough', () => {
  expect(fitOf('2027-03-21T01:00:00+01:00', '2027-03-21T04:00:00+01:00').window).toEqual({
    minutes: 180,
    fits: true,
    latestStart: '2027-03-21T00:00:00.000Z',
    latestBackoutStart: '2027-03-21T02:00:00.000Z',
  });
});

it('loses an hour when the clocks go forward, and gains one when they go back', () => {
  const spring = fitOf('2027-03-28T01:00:00+01:00', '2027-03-28T04:00:00+02:00').window;
  expect(spring).toMatchObject({ minutes: 120, fits: false });
  const autumn = fitOf('2027-10-31T01:00:00+02:00', '2027-10-31T03:00:00+01:00').window;
  expect(autumn).toMatchObject({ minutes: 180, latestBackoutStart: '2027-10-31T01:00:00.000Z' });
});

it('compares periods as instants, and lets one follow another', () => {
  const berlin = { start: '2027-03-06T22:00:00+01:00', end: '2027-03-06T23:00:00+01:00' };
  const inSeoul = (start) => ({
    start: `2027-03-07T${start}+09:00`,
    end: '2027-03-07T09:00+09:00',
  });
  expect(overlap(berlin, inSeoul('06:59'))).toBe(true);
  expect(overlap(berlin, inSeoul('07:00'))).toBe(false);
});
