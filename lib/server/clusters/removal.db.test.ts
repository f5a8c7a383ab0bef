import { expect, it } from 'vitest';
import { addEvidence } from '@/test/server/evidence';
import { HOSTS, hoursAhead, newCluster, newDraft, start } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db } from '../db/client';

const team = withTeam();
const remove = ({ id }) => team.admin.call('DELETE', `/clusters/${id}`);
const listed = async (query = '') =>
  (await team.viewer.ok('GET', `/clusters${query}`)).items.map(({ id }) => id);

it('erases a cluster with no history, frees its name, and keeps the audit chain whole', async () => {
  const cluster = await newCluster(team.author, undefined, 'mistake');
  expect((await remove(cluster)).json).toEqual({ outcome: 'erased' });

  expect([...(await listed()), ...(await listed('?archived=true'))]).toEqual([]);
  expect([await db().inventoryFile.count(), await db().host.count()]).toEqual([0, 0]);
  for (const path of ['', '/report', '/policy', '/revisions']) {
    expect((await team.admin.call('GET', `/clusters/${cluster.id}${path}`)).status).toBe(404);
  }
  expect((await remove(cluster)).status).toBe(404);
  expect((await team.admin.call('POST', `/clusters/${cluster.id}/restore`)).status).toBe(404);
  expect((await team.admin.ok('GET', '/audit-events/verification')).valid).toBe(true);
  expect((await newCluster(team.author, undefined, 'mistake')).name).toBe('mistake');
});

it.each([
  ['a draft', (cluster) => newDraft(team.author, cluster)],
  ['evidence', (cluster) => addEvidence(team.author, cluster)],
  [
    'a second import',
    ({ id }) =>
      team.author.ok('POST', `/clusters/${id}/revisions`, { upload: { text: `${HOSTS}a=1` } }),
  ],
])('archives one with %s', async (_, addHistory) => {
  const cluster = await newCluster(team.author);
  await addHistory(cluster);
  expect((await remove(cluster)).json).toEqual({ outcome: 'archived' });
  expect((await team.viewer.ok('GET', `/clusters/${cluster.id}/report`)).hosts).toHaveLength(5);
  await expect(db().inventoryFile.deleteMany()).rejects.toThrow('append-only');
});

it('leaves an archived cluster readable, unchangeable and out of every list, until restored', async () => {
  const cluster = await newCluster(team.author, undefined, 'retired');
  const path = `/clusters/${cluster.id}`;
  const { change } = await team.approved({ window: hoursAhead(1, 3) }, cluster);
  await team.admin.ok('POST', `${path}/freezes`, { reason: 'Move', ...hoursAhead(5, 6) });
  const local = await team.admin.addUser(null, 'local', [
    { clusterId: cluster.id, role: 'author' },
  ]);
  await remove(cluster);

  expect(await listed()).not.toContain(cluster.id);
  expect(await listed('?archived=true')).toContain(cluster.id);
  expect((await team.viewer.ok('GET', '/search?q=retired')).clusters).toEqual([]);
  expect(await team.viewer.ok('GET', '/calendar')).toMatchObject({ bookings: [], freezes: [] });
  expect((await local.ok('GET', change)).status).toBe('cancelled');
  expect(await local.ok('GET', `${change}/revisions/1/runbook`)).toContain('retired');
  for (const write of [`${path}/changes`, `${path}/evidence`, `${change}/comments`]) {
    expect((await local.call('POST', write, {})).json.error.message).toMatch(/retired is archived/);
  }

  const successor = await newCluster(team.author, undefined, 'retired');
  expect((await team.admin.call('POST', `${path}/restore`)).status).toBe(409);
  await remove(successor);
  // The roles form does not show a grant on an archived cluster, so saving it must keep that.
  await team.admin.ok('PATCH', `/users/${(await local.ok('GET', '/session')).id}`, { grants: [] });
  expect((await team.admin.ok('POST', `${path}/restore`)).archivedAt).toBeNull();
  expect(await listed()).toContain(cluster.id);
  await newDraft(local, cluster);
});

it('waits for a run to end, and for the review that break-glass owes', async () => {
  const { cluster, change, plan } = await team.submitted();
  await start(team.admin, change, plan, 'The cluster is out of room.');
  expect((await remove(cluster)).json.error.message).toMatch(/is running/);
  await team.author.ok('POST', `${change}/run/abandon`, { reason: 'It can wait after all.' });
  expect((await remove(cluster)).json.error.message).toMatch(/break-glass/);
  await team.reviewer.ok('POST', `${change}/break-glass-review`, {
    justified: true,
    comment: 'Fine.',
  });
  expect((await remove(cluster)).json).toEqual({ outcome: 'archived' });
});
