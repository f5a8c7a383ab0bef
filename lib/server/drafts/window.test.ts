import { expect, it } from 'vitest';
import { resolveWindow } from './window';

const berlin = (start, end, timeZone = 'Europe/Berlin') => resolveWindow({ start, end, timeZone });

it('gives each end its own offset across a daylight-saving change', () => {
  expect(berlin('2027-03-28T01:00', '2027-03-28T04:00')).toEqual({
    start: '2027-03-28T01:00:00+01:00',
    end: '2027-03-28T04:00:00+02:00',
    timeZone: 'Europe/Berlin',
  });
});

it('takes the first of a time that happens twice', () => {
  expect(berlin('2027-10-31T02:30', '2027-10-31T05:00').start).toBe('2027-10-31T02:30:00+02:00');
});

it('has no window until a time is typed', () => {
  expect(berlin('', '')).toBeUndefined();
});

it.each([
  ['2027-03-28T02:30', '2027-03-28T05:00', 'Europe/Berlin', /does not exist in Europe\/Berlin/],
  ['2027-03-06T22:00', '2027-03-06T21:00', 'UTC', /must end after it starts/],
  ['2027-03-06T22:00', '2027-03-06T22:00', 'UTC', /must end after it starts/],
  ['2027-03-06T22:00', '', 'UTC', /end needs a date and a time/],
  ['2027-02-30T22:00', '2027-03-06T22:00', 'UTC', /start needs a date and a time/],
  ['2027-03-06T22:00', '2027-03-06T23:00', 'Mars/Olympus', /not a time zone/],
  ['2027-03-06T22:00', '2027-03-06T23:00', '+02:00', /not a time zone/],
])('refuses %s to %s in %s', (start, end, zone, message) => {
  expect(() => berlin(start, end, zone)).toThrow(message);
});
