import pg from 'pg';
import { expect, it, vi } from 'vitest';
import { HOSTS, approve, hoursAhead, newCluster, setPolicy, submit } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();

async function waitsFor(client, change) {
  const { items } = await client.ok('GET', '/inbox');
  return items.find((item) => change.endsWith(item.change.id))?.waitsFor ?? null;
}

async function resubmit(change, edit) {
  await team.author.ok('POST', `${change}/reopen`);
  const { version, draft } = await team.author.ok('GET', `${change}/draft`);
  await team.author.ok('PUT', `${change}/draft`, { version, draft: { ...draft, ...edit } });
  return submit(team.author, change);
}

it('puts a change in the inbox of whoever it waits for', async () => {
  const cluster = await newCluster(team.author);
  await setPolicy(team.admin, cluster, { approvers: 2, controlPlaneApprovers: 2 });
  const { change, plan } = await team.submitted({}, cluster);
  const inboxes = () =>
    Promise.all(
      [team.author, team.reviewer, team.admin, team.viewer].map((one) => waitsFor(one, change)),
    );

  expect(await inboxes()).toEqual(['other-reviewers', 'review', 'review', null]);
  await approve(team.reviewer, change, plan);
  expect(await inboxes()).toEqual(['other-reviewers', null, 'review', null]);
  const refusal = { kind: 'request-changes', digest: plan.digest, comment: 'No.' };
  await team.admin.ok('POST', `${change}/decisions`, refusal);
  expect(await inboxes()).toEqual(['rework', null, null, null]);

  const second = await resubmit(change, { title: 'Again' });
  expect(await inboxes()).toEqual(['other-reviewers', 'review', 'review', null]);
  for (const client of [team.reviewer, team.admin]) await approve(client, change, second);
  expect(await inboxes()).toEqual(['start', null, null, null]);
  const upload = { text: `${HOSTS}kubelet_max_pods=70\n` };
  await team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload });
  expect(await inboxes()).toEqual(['new-plan', null, null, null]);
});

it('shows someone with one cluster nothing of another', async () => {
  const window = hoursAhead(24, 30);
  const [mine, other] = [await team.submitted({ window }), await team.submitted({ window })];
  const freeze = { reason: 'Sale', ...window };
  await team.admin.ok('POST', `/clusters/${other.cluster.id}/freezes`, freeze);
  const grants = [{ clusterId: mine.cluster.id, role: 'reviewer' }];
  const local = await team.admin.addUser(null, 'local', grants);

  const paths = [
    '/inbox',
    '/changes',
    '/calendar',
    '/calendar.ics',
    '/freezes',
    `${mine.change}/revisions/1/window`,
  ];
  const names = async (client, path) =>
    (await client.call('GET', path)).text.replaceAll('\r\n ', '').includes(other.cluster.name);
  for (const path of paths) {
    expect([path, await names(team.reviewer, path), await names(local, path)]).toEqual([
      path,
      true,
      false,
    ]);
  }
  expect(await waitsFor(local, mine.change)).toBe('review');
  expect((await local.call('GET', `/calendar?cluster=${other.cluster.id}`)).status).toBe(404);
});

it('keeps comments on a step or the plan across revisions, as they were typed', async () => {
  const { change, plan } = await team.submitted();
  const comment = (body) =>
    team.reviewer.call('POST', `${change}/comments`, { revision: 1, ...body });
  const { id, title } = plan.steps[2];
  await comment({ step: id, text: 'Why here?' });
  await comment({ text: 'First pass: drain w1, with TOKEN=abc' });
  for (const [bad, status] of [
    [{ step: 'none' }, 404],
    [{ revision: 2 }, 404],
    [{ text: ' ' }, 422],
  ]) {
    expect((await comment({ text: 'Lost?', ...bad })).status).toBe(status);
  }
  await resubmit(change, { title: 'Again' });
  const { items } = await team.viewer.ok('GET', `${change}/comments`);
  expect(items).toMatchObject([
    { step: null },
    { revision: 1, step: { id, title }, text: 'Why here?' },
  ]);
  expect(items[0].text).toBe('First pass: drain w1, with TOKEN=abc');
});

it('compares with the revision that each reader last read', async () => {
  const { change } = await team.submitted({ title: 'First' });
  const read = (client, revision) => client.ok('POST', `${change}/reads`, { revision });
  await read(team.reviewer, 1);
  await resubmit(change, { title: 'Second' });
  await read(team.admin, 2);
  await resubmit(change, { title: 'Third' });
  await read(team.reviewer, 3);

  const compared = async (client, query = '') => {
    const { since, differences } = await client.ok(
      'GET',
      `${change}/revisions/3/comparison${query}`,
    );
    return [since, differences?.fields[0].before];
  };
  expect(await compared(team.reviewer)).toEqual([1, 'First']);
  expect(await compared(team.admin)).toEqual([2, 'Second']);
  expect(await compared(team.viewer)).toEqual([null, undefined]);
  expect(await compared(team.viewer, '?since=1')).toEqual([1, 'First']);
});

it('answers lists with no more queries or bytes as history grows', async () => {
  const cluster = await newCluster(team.author);
  async function addHistory(count) {
    for (let index = 0; index < count; index++) {
      const { change } = await team.approved({ window: hoursAhead(-1000, -990) }, cluster);
      await team.author.ok('POST', `${change}/cancel`);
    }
  }
  async function costOf(path) {
    const query = vi.spyOn(pg.Client.prototype, 'query');
    const { status, text } = await team.reviewer.call('GET', path);
    const queries = query.mock.calls.length;
    query.mockRestore();
    expect([status, queries > 0]).toEqual([200, true]);
    return { queries, bytes: text.length };
  }
  const costs = async () => {
    const paths = ['/inbox', '/calendar', '/freezes', '/changes?status=open'];
    const all = [];
    for (const path of paths) all.push(await costOf(path));
    return [...all, (await costOf('/changes')).queries];
  };
  await team.submitted({ window: hoursAhead(1, 5) }, cluster);
  await addHistory(1);
  const before = await costs();
  await addHistory(6);
  expect(await costs()).toEqual(before);
});
