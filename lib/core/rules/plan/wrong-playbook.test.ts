import { expect, test } from 'vitest';
import { CONTROL_PLANES, findingsOf, hosts, planFor, playbook, WORKERS } from '@/test/plans';

const facts = playbook('playbooks/facts.yml');
const withCp4 = hosts({ controlPlanes: [...CONTROL_PLANES, 'cp4'], etcd: CONTROL_PLANES });
const withW4 = hosts({ workers: [...WORKERS, 'w4'] });
const found = (steps, cluster) =>
  findingsOf(planFor({ steps }, cluster), 'wrong-playbook').map(({ message }) => message);

test.each([
  ['scale.yml --limit=cp4', 'scale.yml never joins a host in that role'],
  ['upgrade-cluster.yml', 'upgrade-cluster.yml never joins'],
  ['cluster.yml --limit=cp4', 'new secrets encryption key'],
  ['cluster.yml --tags=control-plane', 'leave out what the host needs first'],
])('%s cannot join a control plane', (args, reason) => {
  expect(found([withCp4, facts, playbook(args)])).toEqual([expect.stringContaining(reason)]);
});

test('a tagged run before the real one does no harm', () => {
  expect(found([withW4, playbook('scale.yml --tags download'), playbook('scale.yml')])).toEqual([]);
});

test('there is no facts.yml at the root', () => {
  expect(
    findingsOf(planFor({ steps: [playbook('facts.yml')] }), 'wrong-playbook')[0].fix,
  ).toContain('playbooks/facts.yml');
});

test('remove_node.yml exists at the root only from v2.29.1', () => {
  const steps = [playbook('remove_node.yml -e node=w3')];
  expect(found(steps, { tag: 'v2.29.0' })).toHaveLength(1);
  expect(found(steps, { tag: 'v2.29.1' })).toEqual([]);
});

test('with kubeadm etcd and flannel a new worker needs a control plane in the limit', () => {
  const cluster = { vars: { etcd_deployment_type: 'kubeadm', kube_network_plugin: 'flannel' } };
  expect(found([withW4, facts, playbook('scale.yml -l w4')], cluster)).toHaveLength(1);
  expect(found([withW4, facts, playbook('scale.yml -l w4,cp1')], cluster)).toEqual([]);
});

test('recover-control-plane.yml needs both of its groups', () => {
  expect(found([playbook('recover-control-plane.yml')])[0]).toContain(
    'broken_etcd and broken_kube_control_plane',
  );
});

test('on v2.31 the etcd role by itself needs an earlier download', () => {
  const etcdAlone = playbook('cluster.yml --tags=etcd');
  const severities = (tag, ...steps) =>
    findingsOf(planFor({ steps }, { tag }), 'wrong-playbook').map(({ severity }) => severity);
  expect(severities('v2.31.0', etcdAlone)).toEqual(['acknowledge']);
  expect(severities('v2.31.0', playbook('cluster.yml --tags=etcdctl'), etcdAlone)).toEqual([]);
  expect(severities('v2.30.0', etcdAlone)).toEqual([]);
});

test.each([
  ['v2.27.1', '', true],
  ['v2.27.1', '-e first_kube_control_plane=cp2', false],
  ['v2.28.1', '', false],
  ['v2.29.1', '--limit=cp2,cp4', true],
  ['v2.30.0', '--limit=cp2,cp4', false],
])(
  'on %s, with cp2 first and "%s", a join lacks the certificate key: %s',
  (tag, words, isFound) => {
    const etcd = ['cp1', 'cp2', 'cp3'];
    const listing = hosts({ controlPlanes: ['cp2', 'cp1', 'cp3', 'cp4'], etcd });
    const plan = planFor({ steps: [listing, playbook(`cluster.yml ${words}`)] }, { tag });
    const messages = findingsOf(plan, 'wrong-playbook').map(({ message }) => message);
    expect(messages.join().includes('key does not reach')).toBe(isFound);
  },
);
