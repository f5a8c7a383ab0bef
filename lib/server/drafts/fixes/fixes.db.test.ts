import { beforeAll, expect, it } from 'vitest';
import { ADD_WORKER, HOSTS, REPLACE_CP3, newCluster, newDraft } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
let cluster;
beforeAll(async () => {
  const text = HOSTS.replace('w1 ', 'w1 rack=r4 ').replace(
    'w2 ',
    'w2 ansible_become_password=hunter2 ',
  );
  cluster = await newCluster(team.author, { text });
});

const PLAY = 'ansible-playbook -i inventory/test/inventory.ini -b';
const WITH_W3 = HOSTS.replace('[all:vars]', 'w3 ansible_host=192.0.2.23 ip=192.0.2.23\n[all:vars]');
const WITH_CPS = HOSTS.replace('\n[etcd', 'cp4 ip=192.0.2.14\ncp5 ip=192.0.2.15\n[etcd');
const member = (host, more = {}) => ({
  key: host,
  type: 'add',
  host,
  address: `192.0.2.1${host.at(-1)}`,
  roles: ['control-plane', 'etcd'],
  ...more,
});
const typed = (...steps) => ({
  operations: [],
  steps: steps.map((text, index) => ({
    key: `own${index}`,
    ...(text.includes('[kube_node]') ? { type: 'hosts', hosts: text } : { type: 'run', run: text }),
  })),
});

const planOf = async (change) =>
  (await team.author.ok('GET', `${change}/draft/check`)).result?.plan;

async function fixFor(change, rule) {
  const finding = (await planOf(change)).findings.find((one) => one.rule === rule);
  expect(finding, `a finding of ${rule}`).toBeDefined();
  const { fixes } = await team.author.ok('GET', `${change}/draft/fixes`);
  return fixes.find((fix) => fix.finding === finding.id);
}

async function edit(change, fields) {
  const { version, draft } = await team.author.ok('GET', `${change}/draft`);
  await team.author.ok('PUT', `${change}/draft`, { version, draft: { ...draft, ...fields } });
}

it.each([
  [
    'control-plane-not-first',
    { operations: [member('cp4', { position: 'first' }), member('cp5')] },
    { operations: [{ position: 'last' }, {}] },
  ],
  [
    'add-before-remove',
    { operations: [{ ...REPLACE_CP3, order: 'remove-first' }] },
    { operations: [{ order: 'auto' }] },
  ],
  [
    'etcd-quorum',
    { unreachable: ['cp3'], operations: [{ ...REPLACE_CP3, order: 'add-first' }] },
    { operations: [{ order: 'auto' }] },
  ],
  [
    'etcd-member-name',
    { operations: [{ ...REPLACE_CP3, vars: 'etcd_member_name: etcd1' }] },
    { operations: [{ vars: 'etcd_member_name: "etcd-cp4"\n' }] },
  ],
  [
    'replacement-variables',
    { operations: [{ ...ADD_WORKER, type: 'replace', host: 'w1', with: 'w3' }] },
    { operations: [{ vars: 'rack: "r4"\n' }] },
  ],
  [
    'unreachable-host',
    { unreachable: ['w2'], ...typed(`${PLAY} cluster.yml`) },
    { steps: [{ run: expect.stringContaining("--limit='!w2' ") }] },
  ],
  [
    'unreachable-host',
    { unreachable: ['w2'], ...typed(`${PLAY} remove-node.yml -e node=w2`) },
    { steps: [{ run: expect.stringContaining('"reset_nodes":false') }] },
  ],
  [
    'facts-before-limit',
    typed(WITH_W3, `${PLAY} scale.yml --limit=w3`),
    {
      steps: [
        {},
        { run: expect.stringMatching(/^ansible-playbook -i \S+ -b .*playbooks\/facts.yml$/) },
        {},
      ],
    },
  ],
  [
    'string-boolean',
    typed(`${PLAY} remove-node.yml -e "node=w2 allow_ungraceful_removal=false"`),
    {
      steps: [
        {
          run: `ansible-playbook -e '{"allow_ungraceful_removal":false}' -i inventory/test/inventory.ini -b remove-node.yml -e "node=w2"`,
        },
      ],
    },
  ],
  [
    'string-boolean',
    typed(`${PLAY} cluster.yml -e ignore_assert_errors=no`),
    {
      steps: [
        {
          run: `ansible-playbook -e '{"ignore_assert_errors":false}' -i inventory/test/inventory.ini -b cluster.yml`,
        },
      ],
    },
  ],
  [
    'ansible-options',
    typed('ansible-playbook -i inventory/test/inventory.ini cluster.yml'),
    { steps: [{ run: 'ansible-playbook -b -i inventory/test/inventory.ini cluster.yml' }] },
  ],
  [
    'ansible-options',
    typed('ansible-playbook -b cluster.yml'),
    { steps: [{ run: `${PLAY} cluster.yml` }] },
  ],
  [
    'wrong-playbook',
    typed('ansible-playbook -i hosts.yml -b facts.yml'),
    { steps: [{ run: 'ansible-playbook -i hosts.yml -b playbooks/facts.yml' }] },
  ],
  [
    'wrong-playbook',
    typed(WITH_CPS, `${PLAY} scale.yml`),
    { steps: [{}, { run: `${PLAY} cluster.yml` }] },
  ],
])('fixes %s (%#)', async (rule, draft, expected) => {
  const change = await newDraft(team.author, cluster, draft);
  const fix = await fixFor(change, rule);
  expect(fix?.edit).toMatchObject(expected);
  await edit(change, fix.edit);
  expect((await planOf(change)).findings.map((one) => one.rule)).not.toContain(rule);
});

it("puts a deleted step back, and keeps the author's own", async () => {
  const change = await newDraft(team.author, cluster);
  const all = (await planOf(change)).steps.map(({ id, command = '' }) => ({ id, command }));
  const kept = all.filter(({ command }) => !command.includes('facts.yml'));
  const own = { key: 'mine', type: 'manual', title: 'Tell the team' };
  await edit(change, {
    steps: [...kept.map(({ id }) => ({ key: id, type: 'generated', id })), own],
  });
  const { steps } = (await fixFor(change, 'facts-before-limit')).edit;
  expect(steps.map(({ key }) => key)).toEqual([...all.map(({ id }) => id), 'mine']);
});

it('opens the fields for the member that makes the count odd', async () => {
  const growing = await newDraft(team.author, cluster, { operations: [member('cp4')] });
  expect((await fixFor(growing, 'etcd-odd-count')).edit.operations[1]).toMatchObject({
    host: '',
    roles: ['control-plane', 'etcd'],
  });
  const shrinking = await newDraft(team.author, cluster, {
    operations: [{ key: 'a', type: 'remove', host: 'cp3' }],
  });
  expect((await fixFor(shrinking, 'etcd-odd-count')).edit.operations).toMatchObject([
    { type: 'replace', host: 'cp3' },
  ]);
});

it.each([
  [
    'would copy a secret',
    'replacement-variables',
    { operations: [{ ...ADD_WORKER, type: 'replace', host: 'w2', with: 'w3' }] },
  ],
  [
    'would not fix it',
    'add-before-remove',
    { operations: [{ ...REPLACE_CP3, address: '192.0.2.13', order: 'remove-first' }] },
  ],
  [
    'could land on another command',
    'ansible-options',
    typed(`${PLAY} playbooks/facts.yml && ansible-playbook -b cluster.yml`),
  ],
])('offers no fix that %s', async (_, rule, draft) => {
  expect(await fixFor(await newDraft(team.author, cluster, draft), rule)).toBeUndefined();
});
