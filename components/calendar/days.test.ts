import { expect, it } from 'vitest';
import { addMonths, daysOf, weeksOf } from './days';

it('lays a month out in whole weeks from Monday', () => {
  const corners = (month) => [weeksOf(month)[0][0], weeksOf(month).at(-1).at(-1)];
  expect(corners('2027-02')).toEqual(['2027-02-01', '2027-02-28']);
  expect(corners('2027-08')).toEqual(['2027-07-26', '2027-09-05']);
  expect([addMonths('2027-12', 1), addMonths('2027-01', -1)]).toEqual(['2028-01', '2026-12']);
});

it('puts a window on the days that it has for the reader', () => {
  const window = { start: '2027-03-06T21:00:00Z', end: '2027-03-06T23:00:00Z' };
  expect(daysOf(window, 'Europe/Berlin')).toEqual(['2027-03-06', '2027-03-06']);
  expect(daysOf(window, 'Europe/Helsinki')).toEqual(['2027-03-06', '2027-03-07']);
  expect(daysOf(window, 'Asia/Seoul')).toEqual(['2027-03-07', '2027-03-07']);
});
