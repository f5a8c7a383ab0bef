import { createHash } from 'node:crypto';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { sql } from '@/test/server/database';
import { newCluster } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db, takeTurns } from '../db/client';
import { audit } from '.';

const team = withTeam();
const verify = (query = '') => team.admin.ok('GET', `/audit-events/verification${query}`);
const write = (tx, detail = {}) => audit(tx, null, 'cluster.tested', {}, detail);

it('keeps one chain under writers that roll back or take other locks after their event', async () => {
  const before = await verify();
  const writers = Array.from({ length: 40 }, (_, n) =>
    db().$transaction(async (tx) => {
      if (n % 2) await takeTurns(tx, 'shared');
      await write(tx, { n, text: 'é "한글"\n\\ \u2028', tiny: 1e-7 });
      await takeTurns(tx, 'shared');
      if (n % 4 === 0) throw new Error('rolled back');
    }),
  );
  const failures = (await Promise.allSettled(writers)).filter(
    ({ status }) => status === 'rejected',
  );
  expect(failures).toMatchObject(Array(10).fill({ reason: { message: 'rolled back' } }));
  expect(await verify(`?head=${before.head}`)).toMatchObject({
    valid: true,
    events: before.events + 30,
  });
});

it('filters by person, action, cluster, change and time', async () => {
  const { cluster, change } = await team.approved();
  await newCluster(team.author);
  const reviewer = await team.reviewer.ok('GET', '/session');
  const events = async (query) => (await team.admin.ok('GET', `/audit-events?${query}`)).items;
  const actions = async (query) => (await events(query)).map(({ action }) => action);

  const ofChange = ['change.approved', 'change.submitted', 'change.created'];
  expect(await actions(`change=${change.split('/')[2]}`)).toEqual(ofChange);
  expect(await actions(`cluster=${cluster.id}&action=change`)).toEqual(ofChange);
  expect(await actions(`actor=${reviewer.id}`)).toEqual(['change.approved', 'user.signed-in']);

  const [{ at }] = await events('action=change.approved');
  const approvals = async (range) => (await events(`action=change.approved&${range}`)).length;
  expect(await approvals(`from=${at.slice(0, 10)}&to=${at.slice(0, 10)}`)).toBe(1);
  expect(await approvals(`from=${at}&to=${at}`)).toBe(1);
  expect(await approvals(`from=${new Date(Date.parse(at) + 1).toISOString()}`)).toBe(0);
  expect(await approvals('to=2000-01-01')).toBe(0);
  expect((await team.admin.call('GET', '/audit-events?from=2027-02-30')).status).toBe(422);
});

it('exports, over several batches, a chain that can be checked without Quorate', async () => {
  await db().auditEvent.createMany({
    data: Array(1100).fill({ action: 'cluster.tested', detail: {} }),
  });
  const { events } = await team.admin.ok('GET', '/audit-events/export');
  let head = '';
  for (const { record, hash, action, at, detail } of events) {
    const [, previous, , , time, , what, , , json] = record.split('\n');
    expect([previous, time, what, JSON.parse(json)]).toEqual([head, at, action, detail]);
    head = createHash('sha256').update(record).digest('hex');
    expect(hash).toBe(head);
  }
  expect(await verify()).toEqual({ valid: true, events: events.length, head, fault: null });
  expect((await team.admin.ok('GET', '/audit-events/export?action=none')).events).toEqual([]);
});

it('exports CSV in which no cell is a formula, whichever separator is assumed', async () => {
  const names = [
    '=1+1',
    '+1',
    '-1',
    '@SUM(A1)',
    ' =1',
    '＝1',
    '\t=1',
    '=1\n2',
    'a;=1',
    'a;"=1',
    'Plain, "한글"',
  ];
  for (const [n, name] of names.entries()) {
    const user = await db().user.create({
      data: { id: `u${n}`, name, email: `u${n}@example.com` },
    });
    await audit(db(), user, 'user.named', {}, { name });
  }
  const csv = await team.admin.ok('GET', '/audit-events/export?format=csv&action=user.named');
  const { data } = Papa.parse(csv, { header: true, skipEmptyLines: true });
  expect(data.map(({ actor }) => actor.replaceAll("'", ''))).toEqual(names);
  expect(data.flatMap(Object.values).filter((cell) => /^\s*[=+\-@＝]/.test(cell))).toEqual([]);
  expect(csv.split(/[;\t\n]/).filter((cell) => /^["\s]*[=+@＝]/.test(cell))).toEqual([]);
});

describe('tampering', () => {
  const run = (text) => sql(process.env.DATABASE_URL, text);

  /** Verifies with `change` made behind the triggers' backs, and then undoes it. */
  async function verifyAfter(change, query = '') {
    await run(`CREATE TABLE events AS TABLE "AuditEvent"; CREATE TABLE links AS TABLE "AuditLink";
      SET session_replication_role = replica; ${change}`);
    const verification = await verify(query);
    await run(`SET session_replication_role = replica; TRUNCATE "AuditEvent", "AuditLink";
      INSERT INTO "AuditEvent" TABLE events; INSERT INTO "AuditLink" TABLE links; DROP TABLE events, links`);
    return verification;
  }

  it.each(['AuditEvent', 'AuditLink'])('is refused by Postgres for %s', async (table) => {
    await expect(run(`DELETE FROM "${table}"`)).rejects.toThrow('append-only');
  });

  it.each([
    [
      `UPDATE "AuditEvent" SET detail = '{"role": "viewer"}' WHERE id = 3`,
      'Event 3 has been altered.',
    ],
    [`UPDATE "AuditEvent" SET "actorId" = NULL WHERE id = 3`, 'Event 3 has been altered.'],
    [`UPDATE "AuditEvent" SET action = 'user.invited' WHERE id = 3`, 'Event 3 has been altered.'],
    [`UPDATE "AuditEvent" SET at = at - interval '1 ms' WHERE id = 3`, 'Event 3 has been altered.'],
    [`DELETE FROM "AuditEvent" WHERE id = 3`, 'Event 3 has been removed.'],
    [`DELETE FROM "AuditLink" WHERE position = 3`, 'Entry 3 of the chain has been removed.'],
    [
      `INSERT INTO "AuditEvent" (id, action, detail) VALUES (0, 'x.y', '{}')`,
      'Event 0 is not in the chain.',
    ],
  ])('by %s is found', async (change, fault) => {
    expect(await verifyAfter(change)).toMatchObject({ valid: false, fault });
  });

  it('that cuts off the end is found with an earlier head', async () => {
    const { head } = await verify();
    const cut = `DELETE FROM "AuditEvent" WHERE id > 3; DELETE FROM "AuditLink" WHERE position > 3`;
    expect(await verifyAfter(cut, `?head=${head}`)).toMatchObject({ valid: false, events: 3 });
  });
});
