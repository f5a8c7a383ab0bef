// A draft outlives the inventory, the operations and the release that it was written for.
import { describe, expect, it } from 'vitest';
import { ADD_WORKER, HOSTS, newCluster, newDraft, submit } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';
import { db } from '../db/client';
import { seal } from '../encryption';

const team = withTeam();
const check = (change) => team.author.ok('GET', `${change}/draft/check`);
const reimport = (cluster, text) =>
  team.author.ok('POST', `/clusters/${cluster.id}/revisions`, { upload: { text } });
const replan = (change, revision = 1) => team.author.call('POST', `${change}/replan`, { revision });

async function edit(change, fields) {
  const { version, draft } = await team.author.ok('GET', `${change}/draft`);
  await team.author.ok('PUT', `${change}/draft`, { version, draft: { ...draft, ...fields } });
}

/** Stores a draft as it was before drafts had a format, a base or a state. */
async function storeUnversioned(change, draft, secrets = {}) {
  const data = { draft: seal({ draft: { title: 'Old', ...draft }, secrets }) };
  await db().change.update({ where: { id: change.split('/').at(-1) }, data });
}

const withWorker = (line, hosts = HOSTS) =>
  hosts.replace('\n\n[all:vars]', `\n${line}\n\n[all:vars]`);
const ownHosts = (hosts, more = {}) => ({
  operations: [],
  steps: [{ key: 'mine', type: 'hosts', hosts, ...more }],
});
const WITH_W3 = withWorker('w3 ip=192.0.2.23');
const WITH_W9 = withWorker('w9 ip=192.0.2.29');
const changedLines = ({ steps }) => steps[0].patch.match(/^[+-](?![+-]).*/gm);

describe("an author's own hosts file, after a re-import", () => {
  it.each([
    ['a new host in the same place', WITH_W9],
    ['another address', HOSTS.replace('ip=192.0.2.22', 'ip=192.0.2.122')],
    ['a host less', HOSTS.replace(/^w1.*\n/m, '')],
    ['other line ends', WITH_W9.replaceAll('\n', '\r\n')],
  ])('is only the author’s edit, on top of %s', async (_, imported) => {
    const { cluster, change } = await team.submitted(ownHosts(WITH_W3));
    await reimport(cluster, imported);
    expect((await replan(change)).status).toBe(200);
    const plan = await team.author.ok('GET', `${change}/revisions/2/plan`);
    expect(changedLines(plan)).toEqual(['+w3 ip=192.0.2.23']);
  });

  it.each([
    ['the same line', HOSTS.replace('w2 ', 'w2 rack=r1 '), HOSTS.replace('w2 ', 'w2 rack=r2 ')],
    ['the same host in another place', WITH_W3, HOSTS.replace('w1 ', 'w3 ip=192.0.2.99\nw1 ')],
    ['the group that the new line falls under', WITH_W3, withWorker('[gpu]\nw2')],
    ['a host that the author takes out', HOSTS.replace(/^w1.*\n/m, ''), `${HOSTS}[gpu]\nw1\n`],
  ])('is refused where both changed %s', async (_, mine, imported) => {
    const { cluster, change } = await team.submitted(ownHosts(mine));
    await reimport(cluster, imported);
    const { status, json } = await replan(change);
    expect([status, json.error.problems]).toMatchObject([
      422,
      [{ field: 'mine', cause: expect.stringContaining('cannot be merged with revision 2') }],
    ]);
  });

  it('keeps its base through saves that do not name it', async () => {
    const cluster = await newCluster(team.author);
    const change = await newDraft(team.author, cluster, ownHosts(WITH_W3));
    await reimport(cluster, WITH_W9);
    await edit(change, ownHosts(WITH_W3));
    expect(changedLines((await check(change)).result.plan)).toEqual(['+w3 ip=192.0.2.23']);
  });

  it('may undo the import on purpose, if it was made from it', async () => {
    const cluster = await newCluster(team.author);
    await reimport(cluster, WITH_W9);
    const { revision: base } = await team.author.ok('GET', `/clusters/${cluster.id}/hosts-file`);
    const change = await newDraft(team.author, cluster, ownHosts(HOSTS, { base }));
    expect(changedLines((await check(change)).result.plan)).toEqual(['-w9 ip=192.0.2.29']);
  });

  it.each([true, false])(
    'is carried over from a draft with no base (submitted: %s)',
    async (submitted) => {
      const cluster = await newCluster(team.author);
      const change = await newDraft(team.author, cluster, ownHosts(WITH_W3));
      if (submitted) await submit(team.author, change);
      await storeUnversioned(change, ownHosts(WITH_W3));
      await reimport(cluster, WITH_W9);
      expect(changedLines((await check(change)).result.plan)).toEqual(['+w3 ip=192.0.2.23']);
    },
  );
});

it('widens a range under an edited list that does not say what it was written for', async () => {
  const range = (last) => [{ ...ADD_WORKER, host: `x[01:${last}]`, address: '192.0.2.101' }];
  const change = await newDraft(team.author, await newCluster(team.author), {
    operations: range('08'),
  });
  const joinsOf = ({ result }) => result.plan.steps.filter(({ task }) => task === 'join');
  const before = await check(change);
  const { id: last, command: was } = joinsOf(before).at(-1);
  const steps = before.generatedOrder.map((id) => ({
    ...{ key: id, type: 'generated', id },
    ...(id === last && { edit: { run: `${was} -v`, was } }),
  }));
  for (const [index, operations] of [range('08'), range('30')].entries()) {
    const draft = { title: 'Wider', operations, steps };
    await team.author.ok('PUT', `${change}/draft`, { version: index + 1, draft });
  }
  const after = await check(change);
  expect([after.problems, after.omittedSteps]).toEqual([[], []]);
  expect(after.result.plan.hosts.joining).toHaveLength(30);
  expect(joinsOf(after).filter(({ command }) => command.endsWith(' -v'))).toHaveLength(1);
});

it('plans a stored list that names a step which the planner no longer writes', async () => {
  const change = await newDraft(team.author, await newCluster(team.author));
  const { generatedOrder } = await check(change);
  const steps = generatedOrder.with(1, 'former').map((id) => ({ key: id, type: 'generated', id }));
  await storeUnversioned(change, { operations: [ADD_WORKER], steps });
  expect((await check(change)).result.plan.steps.map(({ id }) => id)).toEqual(generatedOrder);
});

it('plans a draft that has only a state, and keeps that through a save', async () => {
  const state = { hosts: { w2: { cordoned: true } } };
  const change = await newDraft(team.author, await newCluster(team.author), {
    operations: [],
    state,
  });
  await edit(change, { title: 'Follow up' });
  const plan = await submit(team.author, change);
  expect(plan.state).toMatchObject(state);
  expect(plan.steps.flatMap(({ actions = [] }) => actions)).toContainEqual({
    type: 'uncordon',
    hosts: ['w2'],
  });
});

describe('commands and prose', () => {
  it.each([
    'TOKEN=abc rm -rf /var/lib/etcd',
    'ansible-playbook -i inventory/test/inventory.ini -b --private-key=$HOME/.ssh/id_rsa cluster.yml',
    'curl -H "Authorization: Bearer $TOKEN" https://example.org/hook',
    'docker run -u 1000:1000 busybox',
  ])('are stored and planned as typed: %s', async (run) => {
    const prose = 'First pass: drain w1';
    const draft = {
      ...{ title: prose, description: prose, board: { rehearsal: prose }, operations: [] },
      steps: [{ key: 'mine', type: 'run', run, notes: { why: prose } }],
    };
    const { change, plan } = await team.submitted(draft);
    expect((await team.author.ok('GET', `${change}/draft`)).draft).toMatchObject(draft);
    expect(plan).toMatchObject({
      ...{ title: prose, description: prose, board: draft.board },
      steps: [{ command: run, why: prose }],
    });
  });

  const token = '<secret:0123456789ab>';

  it('come back whole from a draft that was stored with a token in them', async () => {
    const change = await newDraft(team.author, await newCluster(team.author));
    const steps = [{ key: 'mine', type: 'run', run: `TOKEN=${token}` }];
    await storeUnversioned(change, { steps }, { [token]: 'abc rm -rf /var/lib/etcd' });
    const { draft } = await team.author.ok('GET', `${change}/draft`);
    expect(draft.steps[0].run).toBe('TOKEN=abc rm -rf /var/lib/etcd');
  });

  it('never turn a token of the inventory into its secret', async () => {
    const text = HOSTS.replace('w2 ', 'w2 ansible_password=hunter2 ');
    const cluster = await newCluster(team.author, { text });
    const { text: hosts } = await team.author.ok('GET', `/clusters/${cluster.id}/hosts-file`);
    const run = `echo ${hosts.match(/<secret:\w+>/)[0]}`;
    const steps = [...ownHosts(hosts).steps, { key: 'echo', type: 'run', run }];
    const change = await newDraft(team.author, cluster, { operations: [], steps });
    const replies = [await team.author.ok('GET', `${change}/draft`), await check(change)];
    expect(JSON.stringify(replies)).not.toContain('hunter2');
    expect(replies[1].problems).toMatchObject([{ field: 'echo' }]);
  });
});
