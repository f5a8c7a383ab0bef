import { expect, it } from 'vitest';
import { HOSTS, approve, newCluster, setPolicy, start, uploadOf } from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const VAULT = 'group_vars/all/vault.yml';
const vault = (body: string) => `$ANSIBLE_VAULT;1.1;AES256\n${body}\n`;
const filesWith = (more = {}) =>
  uploadOf({ 'inventory.ini': HOSTS, [VAULT]: vault('3031'), ...more });
const reimport = (cluster, more) =>
  team.author.ok('POST', `/clusters/${cluster.id}/revisions`, {
    upload: filesWith(more),
  });

const standing = async (cluster) =>
  (await team.viewer.ok('GET', `/clusters/${cluster.id}/acknowledgements`)).items;
const actions = async (cluster) =>
  (await team.admin.ok('GET', `/audit-events?cluster=${cluster.id}`)).items.map(
    ({ action }) => action,
  );
const setActive = async (client, active) => {
  const { items } = await team.admin.ok('GET', '/users');
  const { id } = items.find(({ email }) => email.startsWith(client));
  await team.admin.ok('PATCH', `/users/${id}`, { active });
};

/** The unmet conditions of approving a new plan with no reason given. */
async function withoutReasons(cluster, draft = {}) {
  const { change, plan } = await team.submitted(draft, cluster);
  const { status, codes } = await approve(team.admin, change, { ...plan, findings: [] });
  return { change, unmet: status < 400 ? [] : codes };
}

async function acknowledgedVault() {
  const cluster = await newCluster(team.author, filesWith());
  await team.approved({}, cluster);
  return cluster;
}

it('asks about a vault file once, and says on later plans who answered', async () => {
  const cluster = await newCluster(team.author, filesWith());
  expect((await withoutReasons(cluster)).unmet).toEqual(['unacknowledged']);
  await team.approved({}, cluster);
  expect(await standing(cluster)).toMatchObject([
    { rule: 'unknown-variable', files: [VAULT], by: { name: 'Test reviewer' } },
  ]);
  expect(await actions(cluster)).toContain('cluster.finding-acknowledged');

  const { change, unmet } = await withoutReasons(cluster);
  expect(unmet).toEqual([]);
  expect(await team.viewer.ok('GET', `${change}/revisions/1/runbook?format=markdown`)).toMatch(
    /by Test reviewer on \d{4}-\d\d-\d\d: Accepted for this test/,
  );
  expect(await standing(cluster)).toHaveLength(1);
});

it('holds for no other cluster, and for no finding about a step', async () => {
  const cluster = await acknowledgedVault();
  const twin = await newCluster(team.author, filesWith());
  expect((await withoutReasons(twin)).unmet).toEqual(['unacknowledged']);

  const removal = { operations: [{ key: 'out', type: 'remove', host: 'w2' }] };
  await team.approved(removal, cluster);
  expect((await withoutReasons(cluster, removal)).unmet).toEqual(['unacknowledged']);
});

it.each([
  ['another file changes', { 'group_vars/all/all.yml': 'ntp_enabled: true\n' }, []],
  ['the vault file changes', { [VAULT]: vault('3233') }, ['unacknowledged']],
  ['a second vault file comes', { 'group_vars/etcd.yml': vault('34') }, ['unacknowledged']],
])('after %s', async (_, files, unmet) => {
  const cluster = await acknowledgedVault();
  await reimport(cluster, files);
  expect((await withoutReasons(cluster)).unmet).toEqual(unmet);
});

it('keeps the reason for a deliberate override, until the file that wins changes', async () => {
  const override = {
    'group_vars/all/all.yml': 'kubelet_max_pods: 50\n',
    'group_vars/k8s_cluster.yml': 'kubelet_max_pods: 60\n',
  };
  const cluster = await newCluster(team.author, filesWith(override));
  const { change, plan } = await team.submitted({}, cluster);
  const acknowledgements = plan.findings.map(({ id }) => ({ finding: id, reason: 'Meant.' }));
  const body = { kind: 'approve', digest: plan.digest, acknowledgements };
  await team.reviewer.ok('POST', `${change}/decisions`, body);
  const rules = async () => (await standing(cluster)).map(({ rule }) => rule).sort();
  expect(await rules()).toEqual(['shadowed-variable', 'unknown-variable']);

  await reimport(cluster, { ...override, 'group_vars/k8s_cluster.yml': 'kubelet_max_pods: 70\n' });
  expect(await rules()).toEqual(['unknown-variable']);
});

it('can be withdrawn, from its own cluster only', async () => {
  const cluster = await acknowledgedVault();
  const [{ id }] = await standing(cluster);
  const withdraw = (from) =>
    team.reviewer.call('DELETE', `/clusters/${from.id}/acknowledgements/${id}`);
  expect((await withdraw(await newCluster(team.author))).status).toBe(404);
  expect((await withdraw(cluster)).status).toBe(200);
  expect((await withoutReasons(cluster)).unmet).toEqual(['unacknowledged']);
  expect(await actions(cluster)).toContain('cluster.acknowledgement-withdrawn');
});

it('drops an author’s own acknowledgement with the policy that allowed it', async () => {
  const cluster = await newCluster(team.author, filesWith());
  await setPolicy(team.admin, cluster, { selfApproval: true });
  const { change } = await team.submitted({}, cluster);
  await team.reviewer.ok('POST', `${change}/replan`, { revision: 1 });
  await approve(team.reviewer, change, await team.viewer.ok('GET', `${change}/revisions/2/plan`));
  expect(await standing(cluster)).toHaveLength(1);
  await setPolicy(team.admin, cluster, { selfApproval: false });
  expect(await standing(cluster)).toEqual([]);
});

it('counts neither the approval nor the acknowledgement of a deactivated person', async () => {
  const leaver = await team.admin.addUser('reviewer', 'leaver');
  const cluster = await newCluster(team.author, filesWith());
  const { change, plan } = await team.submitted({}, cluster);
  await approve(leaver, change, plan);
  const read = () => team.viewer.ok('GET', change);

  await setActive('leaver', false);
  expect(await read()).toMatchObject({
    status: 'in-review',
    approvals: { given: 0 },
    revisions: [{ decisions: [{ deactivated: true }] }],
  });
  expect((await start(team.author, change, plan)).codes).toEqual(['not-approved']);
  expect(await standing(cluster)).toEqual([]);
  expect(await actions(cluster)).toContain('change.approval-lapsed');

  await setActive('leaver', true);
  expect((await read()).status).toBe('approved');

  await setActive('leaver', false);
  await approve(team.reviewer, change, plan);
  expect(await read()).toMatchObject({ status: 'approved', approvals: { given: 1 } });
  const runbook = await team.viewer.ok('GET', `${change}/revisions/1/runbook?format=markdown`);
  expect(runbook).toContain('Test reviewer');
  expect(runbook).not.toContain('leaver');
});
