import { expect, it } from 'vitest';
import {
  ADD_WORKER,
  REPLACE_CP3,
  hoursAhead,
  newCluster,
  newDraft,
  submit,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
// The clocks go forward at 02:00 that night.
const night = (start, end) => ({
  start: `2097-03-31T${start}`,
  end: `2097-03-31T${end}`,
  timeZone: 'Europe/Berlin',
});
const adding = (host, last) => [{ ...ADD_WORKER, host, address: `192.0.2.${last}` }];
const reportOf = (change, revision = 1) =>
  team.viewer.ok('GET', `${change}/revisions/${revision}/window`);
const calendarOf = ({ id }, kind = '') =>
  team.viewer.ok('GET', `/calendar${kind}?from=2097-03-01T00:00:00Z&cluster=${id}`);

it('tells a draft what it meets: freezes, overlapping windows and the same hosts', async () => {
  const cluster = await newCluster(team.author);
  const book = (title, window, operations) =>
    team.submitted({ title, window, operations }, cluster);
  await book('Overlaps', night('03:30', '06:00'), adding('w7', 27));
  await book('Same host', night('08:00', '09:00'), adding('w3', 23));
  await book('Follows', night('04:00', '05:00'), adding('w8', 28));
  const dropped = await book('Cancelled', night('01:00', '04:00'), adding('w3', 23));
  await team.author.ok('POST', `${dropped.change}/cancel`);
  await team.admin.ok('POST', `/clusters/${cluster.id}/freezes`, {
    reason: 'Sale',
    ...night('00:00', '01:30'),
  });

  const change = await newDraft(team.author, cluster, { window: night('01:00', '04:00') });
  const { fit, freezes, meets } = await reportOf(change, 'draft');
  expect(fit.window).toMatchObject({ minutes: 120, fits: true });
  expect(freezes).toMatchObject([{ reason: 'Sale', start: '2097-03-30T23:00:00.000Z' }]);
  expect(meets.map((one) => [one.change.title, one.overlaps, one.sharedHosts])).toEqual([
    ['Overlaps', true, []],
    ['Same host', false, ['w3']],
  ]);

  await submit(team.author, change);
  const paper = await team.viewer.ok('GET', `${change}/revisions/1/runbook`);
  for (const text of ['Sale', 'overlaps this window', 'also alters w3'])
    expect(paper).toContain(text);
  const { bookings } = await calendarOf(cluster);
  expect(bookings.map(({ change, clashes }) => [change.title, clashes])).toEqual([
    ['A change', ['change', 'freeze']],
    ['Overlaps', ['change']],
    ['Follows', ['change']],
    ['Same host', []],
  ]);
});

it('books only the newest revision, and moves its event in an iCalendar file', async () => {
  const title = 'Swap; then, rest';
  const { cluster, change } = await team.approved({
    title,
    window: night('01:00', '04:00'),
    operations: [REPLACE_CP3],
    estimates: { snapshot: 90 },
  });
  const linesOf = (file) => file.replaceAll('\r\n ', '').split('\r\n');
  const first = linesOf(await team.viewer.ok('GET', `${change}/calendar.ics`));
  expect(first).toEqual(
    expect.arrayContaining([
      'DTSTART:20970331T000000Z',
      'DTEND:20970331T020000Z',
      'STATUS:CONFIRMED',
      'SEQUENCE:1',
    ]),
  );
  expect(first.find((line) => line.startsWith('SUMMARY'))).toContain('Swap\\; then\\, rest');
  expect((await reportOf(change)).fit.window.fits).toBe(false);

  await team.author.ok('POST', `${change}/reopen`);
  const { version, draft } = await team.author.ok('GET', `${change}/draft`);
  await team.author.ok('PUT', `${change}/draft`, {
    version,
    draft: { ...draft, window: night('10:00', '18:00') },
  });
  await submit(team.author, change);
  const moved = linesOf(await calendarOf(cluster, '.ics'));
  const uid = first.find((line) => line.startsWith('UID'));
  expect(moved.filter((line) => /^(UID|DTSTART|STATUS|SEQUENCE)/.test(line)).sort()).toEqual([
    'DTSTART:20970331T080000Z',
    'SEQUENCE:2',
    'STATUS:TENTATIVE',
    uid,
  ]);
});

it('refuses a freeze that cannot be, and lifts one only through its own cluster', async () => {
  const [one, other] = [await newCluster(team.author), await newCluster(team.author)];
  const create = (period) =>
    team.admin.call('POST', `/clusters/${one.id}/freezes`, { reason: 'Sale', ...period });
  for (const bad of [
    night('02:30', '05:00'),
    night('05:00', '04:00'),
    { ...night('04:00', '05:00'), timeZone: 'Mars' },
    hoursAhead(-5, -4),
  ]) {
    expect((await create(bad)).status).toBe(422);
  }
  const { id } = (await create(hoursAhead(1, 2))).json;
  const lift = async (path) => (await team.admin.call('DELETE', `${path}/freezes/${id}`)).status;
  const own = `/clusters/${one.id}`;
  expect([
    await lift(`/clusters/${other.id}`),
    await lift(''),
    await lift(own),
    await lift(own),
  ]).toEqual([404, 404, 200, 404]);
  expect((await team.viewer.ok('GET', `${own}/freezes`)).items).toEqual([]);
});
