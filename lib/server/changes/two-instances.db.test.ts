// Two built servers on one Postgres.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Client, accountOf } from '@/test/server/client';
import { emptyDatabase, sql } from '@/test/server/database';
import { ADD_WORKER, approve, newCluster, newDraft, start, submit } from '@/test/server/scenario';
import { serve, temporaryFolder } from '@/test/server/serve';

const REQUESTS = 20;
const folders = [temporaryFolder(), temporaryFolder()];
let servers = [];
let url, admin, author, reviewer;

beforeAll(async () => {
  url = await emptyDatabase();
  const env = { DATABASE_URL: url, QUORATE_SECRET: randomBytes(32).toString('hex') };
  servers = await Promise.all(folders.map((folder) => serve(['--data-dir', folder], env)));
  admin = new Client(servers[0].origin);
  await admin.ok('POST', '/setup', accountOf('admin'));
  author = await admin.addUser('author');
  reviewer = await admin.addUser('reviewer');
});

afterAll(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  for (const folder of folders) rmSync(folder, { recursive: true });
});

/** Sends the requests together, in turn by kind and by server. Returns how many of each succeeded. */
async function race(kinds) {
  const names = Object.keys(kinds);
  const won = Object.fromEntries(names.map((name) => [name, 0]));
  const sent = Array.from({ length: REQUESTS }, async (_, index) => {
    const name = names[index % names.length];
    const { origin } = servers[Math.floor(index / names.length) % 2];
    const { status } = await kinds[name](({ cookie }) =>
      Object.assign(new Client(origin), { cookie }),
    );
    if (status < 300) won[name]++;
    else expect(status).toBe(409);
  });
  await Promise.all(sent);
  return won;
}

const runsOf = ({ id }) => sql(url, 'SELECT "changeId" FROM "Run" WHERE "clusterId" = $1', [id]);

// Each history that the requests could leave if they had come one at a time, with its status.
const SERIAL = {
  'change.reopened': 'draft',
  'change.approved': 'approved',
  'change.approved change.reopened': 'draft',
  'change.approved run.started': 'running',
};

it.each([
  [['approve', 'edit', 'start'], false],
  [['approve', 'start', 'edit'], false],
  [['edit', 'start', 'approve'], false],
  [['start', 'edit', 'approve'], true],
  [['edit', 'start', 'approve'], true],
])('leaves one outcome of twenty requests to %j (approved first: %s)', async (order, approved) => {
  const cluster = await newCluster(author);
  const change = await newDraft(author, cluster);
  const plan = await submit(author, change);
  if (approved) await approve(reviewer, change, plan);
  const requests = {
    approve: (as) => approve(as(reviewer), change, plan),
    edit: (as) => as(author).call('POST', `${change}/reopen`),
    start: (as) => start(as(author), change, plan),
  };
  const won = await race(Object.fromEntries(order.map((name) => [name, requests[name]])));

  const { status, revisions } = await admin.ok('GET', change);
  const { items } = await admin.ok('GET', `${change}/events`);
  const history = items
    .map(({ action }) => action)
    .reverse()
    .slice(2);
  const times = (action) => history.filter((one) => one === action).length;
  expect([history.join(' '), status]).toEqual([history.join(' '), SERIAL[history.join(' ')]]);
  expect(won).toEqual({
    approve: times('change.approved') - Number(approved),
    edit: times('change.reopened'),
    start: times('run.started'),
  });
  expect(won.edit + won.start).toBe(1);
  expect(revisions[0].decisions).toHaveLength(times('change.approved'));
  expect(await runsOf(cluster)).toHaveLength(won.start);
});

it('lets one change have a cluster, of several that start or finish at once', async () => {
  const cluster = await newCluster(author);
  const kinds = {};
  for (const host of ['w3', 'w4']) {
    const change = await newDraft(author, cluster, { operations: [{ ...ADD_WORKER, host }] });
    const plan = await submit(author, change);
    await approve(reviewer, change, plan);
    kinds[`start ${host}`] = (as) => start(as(author), change, plan);
    kinds[`finish ${host}`] = (as) =>
      as(author).call('POST', `${change}/done`, { digest: plan.digest });
  }
  const won = await race(kinds);
  expect(Object.values(won).sort()).toEqual([0, 0, 0, 1]);
  const started = won['start w3'] + won['start w4'];
  expect(await runsOf(cluster)).toHaveLength(started);
  expect((await admin.ok('GET', `/clusters/${cluster.id}`)).revision).toBe(2 - started);
});
