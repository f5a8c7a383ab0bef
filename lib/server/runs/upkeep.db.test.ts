// Each operation on hosts that stay, through the API: approval, the run, its ending, and what follows.
import { expect, test } from 'vitest';
import { nodeList, passUntil, report, SERVER_TEST_VERSION } from '@/test/run-output';
import { addEvidence, collected, MACHINES, minutesAgo } from '@/test/server/evidence';
import {
  approve,
  HOSTS,
  newCluster,
  setPolicy,
  start,
  submit,
  uploadOf,
} from '@/test/server/scenario';
import { withTeam } from '@/test/server/team';

const team = withTeam();
const one = (type, fields = {}) => ({ operations: [{ key: 'one', type, ...fields }] });
const MAINTAIN = one('maintain', { hosts: 'kube_node', run: 'apt-get -y upgrade', reboot: true });
const HOOKS = { before: { run: 'ceph osd set noout' }, after: { run: 'ceph osd unset noout' } };
const UPGRADE = one('upgrade', { kubeVersion: '1.34.3', kubespray: 'v2.31.0' });

const nodeTable = () =>
  `$ kubectl get nodes\n${nodeList(
    MACHINES.map(({ name }) => name),
    [],
    SERVER_TEST_VERSION,
  )}`;

/** Only cp1 gives its status, and neither the member list nor the API answers. */
function withoutQuorum() {
  const lines = collected({ cp2: { down: true }, cp3: { down: true } }).split('\n');
  const [health, status] = ['"health"', '"Status"'].map((word) =>
    lines.find((line) => line.includes(word)),
  );
  return `${health.replace('"health":true', '"health":false,"error":"context deadline exceeded"')}\n${status}\n`;
}

async function started(draft, cluster?) {
  const approved = await team.approved(draft, cluster);
  await team.author.ok('POST', `${approved.change}/run`, { digest: approved.plan.digest });
  return approved;
}

const send = (change, type, fields) =>
  team.author.call('POST', `${change}/run/events`, { events: [report(type, fields)] });
const end = async (change, how, body = {}) =>
  (await team.author.ok('POST', `${change}/run/${how}`, body)).run;
const abandon = (change, more = {}) => end(change, 'abandon', { reason: 'It broke.', ...more });

async function planOf(id) {
  const change = `/changes/${id}`;
  const { draft } = await team.author.ok('GET', `${change}/draft`);
  const { result, problems } = await team.author.ok('GET', `${change}/draft/check`);
  expect(problems).toEqual([]);
  const blocking = result.plan.findings.filter(({ severity }) => severity === 'block');
  expect(blocking.map(({ message }) => message)).toEqual([]);
  return { change, draft, plan: result.plan, ids: result.plan.steps.map((step) => step.id) };
}

const drafted = async (change, kind) =>
  planOf((await team.author.ok('POST', `${change}/run/drafts`, { kind })).id);

test('a run stops after a wave, frees the cluster, and its follow-up takes the rest', async () => {
  const { change, cluster } = await started({ ...MAINTAIN, waves: HOOKS });
  await passUntil(team.author, change, 'reboot:w1');
  expect((await team.author.call('POST', `${change}/run/stop`, {})).codes).toEqual([
    'not-between-waves',
  ]);
  expect((await send(change, 'stop-asked', { afterWave: 2 })).status).toBe(422);
  await send(change, 'stop-asked', { afterWave: 1 });
  const due = await passUntil(team.author, change, 'before-wave:w2');
  expect([due.next, due.stop]).toEqual([null, { from: 1, to: 1, isDue: true }]);
  expect((await send(change, 'step-started', { step: 'before-wave:w2' })).codes).toEqual([
    'stop-due',
  ]);

  expect(await end(change, 'stop')).toMatchObject({
    outcome: '1 of 2 waves done',
    hostsByOutcome: [
      { outcome: 'done', hosts: ['w1'] },
      { outcome: 'not begun', hosts: ['w2'] },
    ],
    left: { cordoned: [] },
    afterOwed: null,
  });
  const rest = await drafted(change, 'follow-up');
  expect(rest.draft).toMatchObject({
    operations: [{ ...MAINTAIN.operations[0], key: expect.any(String), hosts: 'w2' }],
    waves: HOOKS,
  });
  const back = await drafted(change, 'backout');
  expect(back.draft.operations).toMatchObject([
    { hosts: 'w1', manual: 'Undo: apt-get -y upgrade' },
  ]);
  await started(one('renew'), cluster);
});

test('abandoning a wave asks for the team’s `after`, and the follow-up uncordons', async () => {
  const { change } = await started({ ...MAINTAIN, waves: HOOKS });
  await passUntil(team.author, change, 'reboot:w1');
  const refused = await team.author.call('POST', `${change}/run/abandon`, { reason: 'It broke.' });
  expect(refused.codes).toEqual(['after-wave']);
  const run = await abandon(change, { ranAfter: true });
  expect(run).toMatchObject({ afterOwed: null, left: { cordoned: ['w1'] } });
  expect(run.deviations.map(({ text }) => text)).toEqual(['The run was abandoned: It broke.']);
  expect((await drafted(change, 'follow-up')).ids).toEqual(
    expect.arrayContaining(['work:w1', 'uncordon:w1', 'work:w2']),
  );
});

test('a Node that was cordoned before is not the run’s to uncordon, and a closed change is repeated', async () => {
  const cluster = await newCluster(team.author);
  await addEvidence(
    team.author,
    cluster,
    nodeTable().replace(/(?<=w1 +)Ready/, 'Ready,SchedulingDisabled'),
  );
  const { change } = await started(one('maintain', { hosts: 'w1', reboot: true }), cluster);
  expect((await team.author.call('POST', `${change}/repeat`)).status).toBe(409);
  await passUntil(team.author, change);
  expect(await end(change, 'close')).toMatchObject({ left: { cordoned: [] }, drafts: [] });

  const again = await planOf((await team.author.ok('POST', `${change}/repeat`)).id);
  expect(again.plan.summary).toEqual(['Maintain w1: reboot.']);
});

const CONTAINER = 'via: container\nimage: quay.io/kubespray/kubespray:v2.30.0\n';

test('the tag and the image follow an upgrade, whose follow-up takes only the workers that are left', async () => {
  const cluster = await newCluster(
    team.author,
    uploadOf({ 'inventory.ini': HOSTS, 'quorate.yml': CONTAINER }),
  );
  await addEvidence(team.author, cluster);
  const { change } = await started(UPGRADE, cluster);
  await passUntil(team.author, change, 'drain:w2');
  const run = await end(change, 'stop');
  expect(run).toMatchObject({ drafts: ['follow-up'], left: { paused: true, cordoned: [] } });
  expect((await team.author.ok('GET', `/clusters/${cluster.id}`)).tag).toBe('v2.31.0');

  const rest = await drafted(change, 'follow-up');
  const playbooks = rest.plan.steps.filter(({ kind }) => kind === 'playbook');
  expect(playbooks.map(({ id }) => id)).toEqual(['facts', 'upgrade:w2']);
  expect(playbooks[1].command).toContain('kubespray:v2.31.0');
  expect(rest.plan.kubespray.from).toBeUndefined();
});

test('an upgrade moves the image and the -e file of a profile that is a setting', async () => {
  const cluster = await newCluster(team.author);
  const path = `/clusters/${cluster.id}`;
  const { name, tag, inventoryPath, version } = await team.author.ok('GET', path);
  await team.admin.ok('PUT', path, {
    ...{ name, tag, treatAs: null, inventoryPath, version },
    profile: {
      via: 'container',
      image: `quay.io/kubespray/kubespray:${tag}`,
      extraVars: ['site.yml'],
    },
    extraVarsFiles: uploadOf({ 'site.yml': 'kube_version: 1.33.7\n' }).files,
  });
  const { change } = await started(UPGRADE, cluster);
  expect((await team.author.call('GET', `${change}/revisions/1/patch`)).text).toContain(
    '# INCOMPLETE: the -e file site.yml changes too',
  );
  await passUntil(team.author, change);
  await end(change, 'close');
  expect(await team.author.ok('GET', path)).toMatchObject({
    tag: 'v2.31.0',
    profile: { image: 'quay.io/kubespray/kubespray:v2.31.0' },
  });
  const { lacks } = await team.author.ok('GET', `${path}/repository`);
  expect(lacks.patch).toContain('+kube_version: 1.34.3');
});

test.each([
  ['has not begun', false, 'v2.30.0'],
  ['failed on the control planes', true, 'v2.31.0'],
])('an upgrade that %s is taken up whole', async (_, hasBegun, tag) => {
  const { change, cluster } = await started(UPGRADE);
  await passUntil(team.author, change, 'upgrade-core');
  if (hasBegun) {
    await send(change, 'go', { step: 'upgrade-core' });
    await send(change, 'step-failed', { step: 'upgrade-core', reason: 'It broke.' });
  }
  const { events } = await abandon(change);
  expect(events.at(-1).event.controllerEdit.patch.includes('+kube_version=1.33.7')).toBe(!hasBegun);
  expect(await team.author.ok('GET', `/clusters/${cluster.id}`)).toMatchObject({
    tag,
    revision: hasBegun ? 2 : 1,
  });
  const rest = await drafted(change, 'follow-up');
  expect(rest.plan.summary[0]).toContain('from 1.33.7 to 1.34.3');
  expect(rest.ids).toContain('upgrade-core');
});

test('the backout of a label gives each host what it had', async () => {
  const files = {
    'inventory.ini': HOSTS,
    'host_vars/w1.yml': 'node_labels: { tier: web, old: x }\n',
  };
  const label = { hosts: 'kube_node', labels: 'tier=batch, old-', taints: 'gpu=true:NoSchedule' };
  const { change } = await started(
    one('label', label),
    await newCluster(team.author, uploadOf(files)),
  );
  await passUntil(team.author, change);
  await end(change, 'close');
  expect((await drafted(change, 'backout')).draft.operations).toMatchObject([
    { hosts: 'w2', labels: 'tier-', taints: 'gpu:NoSchedule-' },
    { hosts: 'w1', labels: 'tier=web, old=x', taints: 'gpu:NoSchedule-' },
  ]);
});

test('a change of roles that stopped between removal and join is finished or undone', async () => {
  const { change } = await started(one('roles', { host: 'w2', roles: ['control-plane'] }));
  await passUntil(team.author, change, 'rebuild:w2');
  await abandon(change);
  expect((await drafted(change, 'follow-up')).plan.summary).toContain('Add w2 (control plane).');
  expect((await drafted(change, 'backout')).plan.summary).toContain('Add w2 (worker).');
});

test('a renewal forgets the old dates, and its follow-up takes the other control planes', async () => {
  const cluster = await newCluster(team.author);
  const seen = await addEvidence(
    team.author,
    cluster,
    'certificate apiserver on cp1 notAfter=Mar  6 12:00:00 2020 GMT\n',
  );
  expect(seen.status.certificatesExpireAt).toBe('2020-03-06T12:00:00.000Z');
  const { change } = await started(one('renew'), cluster);
  await passUntil(team.author, change, 'renew:cp2');
  expect((await end(change, 'stop')).drafts).toEqual(['follow-up']);
  expect((await reportOf(cluster)).live.certificatesExpireAt).toBeNull();
  expect((await drafted(change, 'follow-up')).draft.operations).toMatchObject([
    { hosts: 'cp2,cp3' },
  ]);
});

const reportOf = (cluster) => team.author.ok('GET', `/clusters/${cluster.id}/report`);
const fix = async (cluster, type, subject) =>
  planOf((await team.author.ok('POST', `/clusters/${cluster.id}/fixes`, { type, subject })).id);

async function repairing() {
  const cluster = await newCluster(team.author);
  await addEvidence(
    team.author,
    cluster,
    collected({ cp3: { down: true, node: null } }) + nodeTable(),
  );
  const { change } = await fix(cluster, 'broken-member', 'cp3');
  const plan = await submit(team.author, change);
  await approve(team.reviewer, change, plan);
  expect((await start(team.author, change, plan)).status).toBe(201);
  return { cluster, change };
}

test('the dead-member card offers a repair, after which the member is no longer dead', async () => {
  const { cluster, change } = await repairing();
  await passUntil(team.author, change);
  expect((await end(change, 'close')).drafts).toEqual([]);
  const { etcd, live } = await reportOf(cluster);
  expect([etcd.state, live.incident]).toEqual(['healthy', null]);
});

test('a repair that stopped after the removal is not asked to remove the member again', async () => {
  const { change } = await repairing();
  await passUntil(team.author, change, 'set-data-aside:cp3');
  expect(await abandon(change)).toMatchObject({
    drafts: ['follow-up'],
    left: { stopped: ['etcd on cp3'] },
  });
  const { ids } = await drafted(change, 'follow-up');
  expect(ids.filter((id) => /^(add|remove)-member/.test(id))).toEqual(['add-member:main:cp3']);
});

test('with quorum lost a recovery starts with break-glass, and the restored etcd is no stranger', async () => {
  const cluster = await newCluster(team.author);
  await setPolicy(team.admin, cluster, { requireEvidence: true });
  await addEvidence(team.author, cluster, collected({}, { at: minutesAgo(600) }));
  await addEvidence(team.author, cluster, withoutQuorum());
  const { change, draft } = await fix(cluster, 'dead-member', 'cp2');
  expect(draft.operations.map(({ type }) => type)).toEqual(['recover', 'replace', 'replace']);
  const plan = await submit(team.author, change);
  expect(plan.findings.map(({ rule }) => rule)).toContain('data-loss');
  expect(await start(team.admin, change, plan, 'etcd is down.')).toMatchObject({ status: 201 });
  await passUntil(team.admin, change);
  expect((await end(change, 'close')).drafts).toEqual([]);
  const { status } = await addEvidence(team.author, cluster, collected({}, { name: 'restored' }));
  expect(status.state).toBe('healthy');
});

test('the follow-up of a recovery that got past its restore restores nothing', async () => {
  const cluster = await newCluster(team.author);
  await addEvidence(team.author, cluster, withoutQuorum());
  const { change } = await fix(cluster, 'dead-member', 'cp2');
  await start(team.admin, change, await submit(team.author, change), 'etcd is down.');
  await passUntil(team.admin, change, 'start-member:cp1');
  const gone = (host) => ({ host, move: 'leave', what: 'member', is: 'absent' });
  const run = await abandon(change, { facts: ['cp2', 'cp3'].map(gone) });
  const { draft, ids } = await drafted(change, 'follow-up');
  expect(run.drafts).toEqual(['follow-up']);
  expect(draft.description).toMatch(/by hand[^]*Start etcd on cp1[^]*Start the API server on cp1/);
  expect(ids).not.toContain('restore');
});

test('what reaches a control plane needs its approvers', async () => {
  const cluster = await newCluster(team.author);
  await setPolicy(team.admin, cluster, { controlPlaneApprovers: 2 });
  const statusOf = async (draft) =>
    (await team.author.ok('GET', (await team.approved(draft, cluster)).change)).status;
  for (const draft of [MAINTAIN, one('label', { hosts: 'w1', labels: 'a=b' })])
    expect(await statusOf(draft)).toBe('approved');
  for (const draft of [
    one('maintain', { hosts: 'cp2', manual: 'Swap the disk' }),
    one('label', { hosts: 'cp2', labels: 'a=b' }),
    one('repair', { host: 'cp3' }),
    one('roles', { host: 'w2', roles: ['control-plane'] }),
    one('renew'),
    UPGRADE,
  ])
    expect(await statusOf(draft)).toBe('in-review');
});
