import pg from 'pg';
import { afterEach, expect, it, vi } from 'vitest';
import { addEvidence, collected, minutesAgo } from '@/test/server/evidence';
import { HOSTS, newCluster, newDraft, settingsOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
afterEach(() => vi.restoreAllMocks());

const fleet = async (client = team.viewer) => (await client.ok('GET', '/clusters')).items;
const rowOf = async ({ id }) => (await fleet()).find((row) => row.id === id);
const windowIn = (year: number) => ({
  window: { start: `${year}-03-06T20:00`, end: `${year}-03-06T23:00`, timeZone: 'UTC' },
});

it('shows health, tolerance, drift and age, and none of them without evidence', async () => {
  const cluster = await newCluster(team.author);
  const status = async () => (await rowOf(cluster)).status;
  expect(await status()).toMatchObject({
    state: 'unknown',
    tolerated: null,
    drift: null,
    seenAt: null,
  });

  const at = minutesAgo(61);
  await addEvidence(team.author, cluster, collected({}, { at }));
  expect(await status()).toMatchObject({
    state: 'healthy',
    tolerated: 1,
    drift: 0,
    seenAt: at.toISOString(),
    stale: true,
  });

  await addEvidence(team.author, cluster, collected({ cp2: { down: true }, w2: null }));
  expect(await status()).toMatchObject({ state: 'at-risk', tolerated: 0, drift: 1, stale: false });

  const text = HOSTS.replace(/^w2 .*\n/m, '');
  await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload: { text } });
  expect((await status()).drift).toBe(0);
});

const health = (cp2: string) =>
  ['healthy', cp2, 'healthy']
    .map((word, index) => `https://192.0.2.1${index + 1}:2379 is ${word}: took = 2ms`)
    .join('\n');

it('gives health and drift each the age of its own look', async () => {
  const cluster = await newCluster(team.author);
  const at = minutesAgo(90);
  await addEvidence(team.author, cluster, collected({}, { at }));
  await addEvidence(team.author, cluster, health('healthy'));
  expect((await rowOf(cluster)).status).toMatchObject({
    state: 'healthy',
    healthSeen: { stale: false },
    driftSeen: { at: at.toISOString(), stale: true },
  });
});

it('shows what is tolerated now from health alone', async () => {
  const cluster = await newCluster(team.author);
  await addEvidence(team.author, cluster, health('unhealthy'));
  expect((await rowOf(cluster)).status).toMatchObject({ state: 'at-risk', tolerated: 0 });
});

it('takes fresh health of the listed members for fresh, however old the list', async () => {
  const cluster = await newCluster(team.author);
  const text = /^.*"members".*$/m.exec(collected())[0];
  const at = minutesAgo(600).toISOString();
  await team.author.ok('POST', `/clusters/${cluster.id}/evidence?at=${at}`, { text });
  await addEvidence(team.author, cluster, health('healthy'));
  expect((await rowOf(cluster)).status).toMatchObject({ state: 'healthy', stale: false });
});

it('shows the first window that has not ended, of a change that was submitted', async () => {
  const cluster = await newCluster(team.author);
  await newDraft(team.author, cluster, windowIn(2090));
  for (const year of [2020, 2092, 2091]) await team.submitted(windowIn(year), cluster);
  expect(await rowOf(cluster)).toMatchObject({
    openChanges: 4,
    nextWindow: { start: '2091-03-06T20:00:00.000Z' },
  });
});

it('lists only the clusters that the reader may see', async () => {
  const { id } = await newCluster(team.author);
  const guest = await team.admin.addUser(null, 'guest', [{ clusterId: id, role: 'viewer' }]);
  expect((await fleet(guest)).map((row) => row.id)).toEqual([id]);
});

it('asks and sends no more as history grows, and reads no inventory or evidence', async () => {
  const cluster = await newCluster(team.author);
  await addEvidence(team.author, cluster);
  async function cost() {
    const query = vi.spyOn(pg.Client.prototype, 'query');
    const bytes = JSON.stringify(await fleet()).length;
    const texts = query.mock.calls.map(([asked]) => asked.text ?? asked);
    query.mockRestore();
    expect(texts.join()).toContain('"ClusterStatus"');
    expect(texts.join()).not.toMatch(/"(InventoryFile|Observation|Host)"/);
    return { queries: texts.length, bytes };
  }
  const before = await cost();
  for (let round = 0; round < 3; round++) {
    const { change } = await team.submitted(windowIn(2095), cluster);
    await team.author.ok('POST', `${change}/cancel`, {});
    await addEvidence(team.author, cluster);
  }
  expect(await cost()).toEqual(before);
  await newCluster(team.author);
  expect((await cost()).queries).toBe(before.queries);
});

it('holds the inventory and the tag still while a change runs', async () => {
  const { cluster, change } = await team.approved();
  await db().change.update({ where: { id: change.split('/')[2] }, data: { status: 'running' } });
  const path = `/clusters/${cluster.id}`;
  const refusals = await Promise.all([
    team.author.call('POST', `${path}/revisions`, {
      upload: { text: `# new\n${HOSTS}` },
      replaces: 1,
    }),
    team.author.call('PUT', path, settingsOf(cluster.name, 'v2.29.1')),
    team.author.call('POST', `${path}/fixes`, { type: 'dead-member', subject: 'cp1' }),
  ]);
  for (const { text } of refusals) expect(text).toMatch(/CHG-\d+ is running/);
  expect((await team.author.ok('PUT', path, settingsOf('renamed'))).name).toBe('renamed');
});
