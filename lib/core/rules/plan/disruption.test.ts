import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { blockingRules, findingsOf, planFor, playbook } from '@/test/plans';

const steps = (...lines) => lines.map((run) => ({ run }));
const said = (plan, rule = 'disruption') => given.saidBy(rule, plan);
const HEALTH = { run: 'etcdctl.sh endpoint health --cluster', on: 'cp1' };
const BOTH = steps('kubectl drain w1 w2', 'kubectl uncordon w1 w2');
const seen = (change, ...objects) =>
  given.planWith(change, [...given.HEALTHY_ETCD, given.nodes(), given.workloads(...objects)]);

test('an author’s steps are held to the change’s waves', () => {
  expect(said(planFor({ steps: BOTH, waves: { size: 1 } }))).toEqual([
    'block: Step 1 has w1 and w2 out of service together, and waves.size is 1.',
  ]);
  const inTurn = steps(
    'kubectl drain w1',
    'kubectl uncordon w1',
    'kubectl drain w2',
    'kubectl uncordon w2',
  );
  expect(said(planFor({ steps: inTurn, waves: { size: 1 } }))).toEqual([]);
});

test.each(['', ' -e allow_ungraceful_removal=true'])(
  'remove-node.yml%s takes out all its hosts at once',
  (more) => {
    const removal = playbook(`remove-node.yml -e node=w1,w2${more}`);
    expect(said(planFor({ steps: [removal], waves: { size: 1 } }))).toEqual([
      'block: Step 1 has w1 and w2 out of service together, and waves.size is 1.',
    ]);
  },
);

test('upgrade-cluster.yml takes out as many as serial says', () => {
  const upgrade = (serial) =>
    planFor({ steps: [playbook(`upgrade-cluster.yml -e serial=${serial}`)], waves: { size: 2 } });
  expect(said(upgrade(2))).toEqual([]);
  expect(said(upgrade('100%'))).toEqual([expect.stringContaining('w1, w2 and w3 out of service')]);
});

test('a budget is broken by pods that stay down, and not by pods that move', () => {
  const pods = [given.pod('a', 'w1'), given.pod('b', 'w2'), given.budget('db', 1)];
  expect(said(seen({ steps: BOTH }, ...pods))).toEqual([]);
  const undrained = steps('ssh w1 reboot', 'ssh w2 reboot', 'kubectl get nodes');
  expect(said(seen({ steps: undrained }, ...pods))).toEqual([
    expect.stringContaining('hold 2 pods of the budget shop/db, which allows 1 disruption'),
  ]);
});

test('two hosts whose pods fit elsewhere only one host at a time', () => {
  const pods = ['w1', 'w2', 'w3'].map((node) => given.pod(node, node, { requests: { cpu: '2' } }));
  expect(said(seen({ steps: BOTH }, ...pods))).toEqual([
    expect.stringMatching(/^block: .*would find no room/),
  ]);
});

test.each([
  'ssh cp2 sudo reboot; ssh cp3 sudo reboot',
  'ssh cp2 shutdown -r now && ssh cp3 systemctl reboot',
  'ssh cp2 poweroff; ssh cp3 shutdown -h now',
  'ssh cp2 systemctl stop etcd; ssh cp3 init 6',
  'ansible etcd -i inventory/prod/hosts.ini -b -m shell -a /sbin/reboot',
  'ansible etcd -i inventory/prod/hosts.ini -b -m service -a "name=etcd state=stopped"',
  'ansible etcd -i inventory/prod/hosts.ini -b -m systemd -a "state=stopped name=etcd enabled=no"',
  'ssh cp2 systemctl disable --now etcd; ssh cp3 service etcd stop',
  'ssh cp2 systemctl mask etcd --now; ssh cp3 systemctl --no-block stop etcd.service',
  'ssh cp2 pkill -9 etcd; ssh cp3 systemctl kill etcd',
  'ssh cp2 reboot; kubectl get nodes; ssh cp3 reboot',
  'ssh cp2 reboot; sleep 60; ssh cp3 "test ! -e /run/reboot-required || reboot"',
])('%s loses quorum', (run) => {
  expect(blockingRules(planFor({ steps: [{ run }] }))).toContain('etcd-quorum');
});

test('members reboot in turn once etcd has vouched for each', () => {
  const plan = planFor({
    steps: [{ run: 'reboot', on: 'cp2' }, HEALTH, { run: 'reboot', on: 'cp3' }, HEALTH],
  });
  expect(plan.findings.map(({ rule }) => rule)).toEqual(['evidence-missing']);
});

test('a reboot that nothing looks at again needs acknowledging', () => {
  expect(said(planFor({ steps: steps('ssh w1 reboot') }), 'left-out-of-service')).toEqual([
    'acknowledge: No check shows that w1 came back from the reboot.',
  ]);
});

test('the only control plane may reboot, as a pause', () => {
  const plan = planFor([{ maintain: { hosts: 'cp1', reboot: true } }], { controlPlanes: ['cp1'] });
  expect(blockingRules(plan)).toEqual([]);
  expect(findingsOf(plan, 'etcd-restart-pause')).toHaveLength(1);
});

test('with dedicated etcd, every API server down at once still blocks', () => {
  const run = 'ansible kube_control_plane -i inventory/prod/hosts.ini -b -m raw -a reboot';
  expect(said(planFor({ steps: [{ run }] }, { etcd: ['e1', 'e2', 'e3'] }))).toEqual([
    expect.stringContaining('leaves no API server up'),
  ]);
});

test.each([{ reboot: true }, { manual: 'Swap the disk' }, { run: 'apt-get -y upgrade' }])(
  'no member is maintained beside a dead one: %j',
  (work) => {
    const plan = planFor({
      operations: [{ maintain: { hosts: 'cp2', ...work } }],
      unreachable: ['cp3'],
    });
    expect(blockingRules(plan)).toEqual(['etcd-quorum']);
  },
);

test('a host that is down is left out, and that is said', () => {
  const plan = planFor({
    operations: [{ maintain: { hosts: 'kube_node', reboot: true } }],
    unreachable: ['w2'],
  });
  expect(said(plan, 'incomplete-change')).toEqual([
    expect.stringContaining('w2 is down, and so left out'),
  ]);
  expect(blockingRules(plan)).toEqual([]);
});

test('a renewal with no restart is not finished', () => {
  const plan = planFor({ steps: [{ run: 'kubeadm certs renew all', on: 'cp1' }] });
  expect(said(plan, 'left-out-of-service')).toEqual([expect.stringContaining('old certificates')]);
});
