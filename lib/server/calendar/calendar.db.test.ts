import { expect, it } from 'vitest';
import {
  ADD_WORKER,
  REPLACE_CP3,
  approvalOf,
  hoursAhead,
  setPolicy,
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

/** The fields of each event in an iCalendar file. */
function eventsIn(file: string) {
  const [, ...events] = file.replaceAll('\r\n ', '').split('BEGIN:VEVENT\r\n');
  return events.map((event) =>
    Object.fromEntries([...event.matchAll(/^([A-Z]+):(.*)/gm)].map((field) => field.slice(1))),
  );
}

async function resubmit(change, fields) {
  await team.author.ok('POST', `${change}/reopen`);
  const { version, draft } = await team.author.ok('GET', `${change}/draft`);
  await team.author.ok('PUT', `${change}/draft`, { version, draft: { ...draft, ...fields } });
  await submit(team.author, change);
}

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
  const [first] = eventsIn(await team.viewer.ok('GET', `${change}/calendar.ics`));
  expect(first).toMatchObject({
    DTSTART: '20970331T000000Z',
    DTEND: '20970331T020000Z',
    STATUS: 'CONFIRMED',
    SUMMARY: expect.stringContaining('Swap\\; then\\, rest'),
  });
  expect((await reportOf(change)).fit.window.fits).toBe(false);

  await resubmit(change, { window: night('10:00', '18:00') });
  expect(eventsIn(await calendarOf(cluster, '.ics'))).toMatchObject([
    { UID: first.UID, DTSTART: '20970331T080000Z', STATUS: 'TENTATIVE' },
  ]);
  expect((await calendarOf(cluster)).bookings).toHaveLength(1);
});

it('raises the sequence with every change of an event, up to its cancellation', async () => {
  const { cluster, change, plan } = await team.submitted({ window: night('04:00', '08:00') });
  const seen = [];
  const look = async () => seen.push(...eventsIn(await calendarOf(cluster, '.ics')));
  await look();
  await team.reviewer.ok('POST', `${change}/decisions`, approvalOf(plan));
  await look();
  await resubmit(change, { window: { start: '', end: '', timeZone: 'UTC' } });
  await look();
  expect((await calendarOf(cluster)).bookings).toEqual([]);
  await resubmit(change, { window: night('09:00', '12:00') });
  await look();
  await team.author.ok('POST', `${change}/cancel`);
  await look();

  expect(seen.map(({ STATUS }) => STATUS).join(' ')).toBe(
    'TENTATIVE CONFIRMED CANCELLED TENTATIVE CANCELLED',
  );
  const sequences = seen.map(({ SEQUENCE }) => Number(SEQUENCE));
  expect(sequences).toEqual([...new Set(sequences)].sort((a, b) => a - b));
  expect(new Set(seen.map(({ UID }) => UID)).size).toBe(1);
});

it('makes one freeze of a repeated request, and cancels its event when it is lifted', async () => {
  const cluster = await newCluster(team.author);
  const freezes = `/clusters/${cluster.id}/freezes`;
  const create = () =>
    team.admin.ok('POST', freezes, { reason: 'Sale', ...night('04:00', '08:00') });
  const [{ id }] = await Promise.all([create(), create()]);
  const [set] = eventsIn(await calendarOf(cluster, '.ics'));
  await team.admin.ok('DELETE', `${freezes}/${id}`);
  expect([set.SEQUENCE, set.STATUS]).toEqual(['0', undefined]);
  expect(eventsIn(await calendarOf(cluster, '.ics'))).toMatchObject([
    { UID: set.UID, SEQUENCE: '1', STATUS: 'CANCELLED' },
  ]);
});

it.each([
  ['a window far ahead', { window: night('04:00', '08:00') }],
  ['no window', {}],
])('shows break-glass when it happened, for a change with %s', async (_what, draft) => {
  const { cluster, change, plan } = await team.submitted(draft);
  await setPolicy(team.admin, cluster, { breakGlassRole: 'admin', requireEvidence: false });
  const before = Date.now();
  await team.admin.ok('POST', `${change}/run`, { digest: plan.digest, breakGlassReason: 'Outage' });

  const { bookings } = await team.viewer.ok('GET', `/calendar?cluster=${cluster.id}`);
  expect(bookings).toMatchObject([{ breakGlass: true }]);
  const start = Date.parse(bookings[0].window.start);
  expect([before <= start, start <= Date.now()]).toEqual([true, true]);
  expect((await calendarOf(cluster)).bookings).toEqual([]);
  const [event] = eventsIn(await team.viewer.ok('GET', `${change}/calendar.ics`));
  expect(event.SUMMARY).toMatch(/^Break-glass: CHG-/);
  expect(event.DTSTART).toBe(bookings[0].window.start.replace(/[-:]|\.\d+/g, ''));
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
