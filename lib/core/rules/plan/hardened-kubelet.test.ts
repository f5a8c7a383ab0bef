import { expect, test } from 'vitest';
import { FACTS, finding, foundIn, joinControlPlane, joinWorker } from '@/test/own-steps';
import { playbook } from '@/test/plans';

const HARDENED = { kubelet_systemd_hardening: true };
const found = (steps, tag, vars = {}, layout = {}) =>
  foundIn('hardened-kubelet', steps, { tag, vars: { ...HARDENED, ...vars }, ...layout });

test.each(['v2.28.0', 'v2.28.1', 'v2.29.1'])('a limited run fails on %s', (tag) => {
  expect(found(joinWorker(), tag)).toMatchObject([finding('block', 'never cached')]);
});

test.each(['v2.27.1', 'v2.30.0'])('it works on %s', (tag) => {
  expect(found(joinWorker(), tag)).toEqual([]);
});

test.each([
  ['--limit=w1 --tags=kubeadm', 1],
  ['--limit=w1 --skip-tags=etcd', 1],
  ['--limit=w1 --tags=nginx', 0],
  ['--limit=w1 --skip-tags=node', 0],
  ['--limit=etcd,kube_control_plane --tags=etcd,control-plane', 0],
  ['--limit=all', 0],
])('cluster.yml %s gives %i findings', (args, count) => {
  expect(found([FACTS, playbook(`cluster.yml ${args}`)], 'v2.29.1')).toHaveLength(count);
});

test('a list of the user’s own avoids it, unless it is built on Kubespray’s', () => {
  const withList = (list) => found(joinWorker(), 'v2.29.1', { kubelet_secure_addresses: list });
  expect(withList('localhost 192.0.2.0/24')).toEqual([]);
  expect(withList('localhost {{ kube_node_addresses }}')).toHaveLength(1);
});

test('with no written k8s_cluster, a limit shuts out control planes that are not in etcd', () => {
  const layout = { clusterGroup: false, etcd: ['e1', 'e2', 'e3'] };
  expect(found(joinWorker(undefined, layout), 'v2.30.0', {}, layout)).toMatchObject([
    finding('acknowledge', 'not admit cp1, cp2 and cp3'),
  ]);
});

test('workers must learn a new control plane’s address', () => {
  const join = joinControlPlane('--limit=etcd,kube_control_plane');
  expect(found([...join, playbook('cluster.yml --tags=nginx')], 'v2.30.0')).toMatchObject([
    { severity: 'acknowledge', hosts: ['w1', 'w2', 'w3'] },
  ]);
  expect(found([...join, playbook('cluster.yml --tags=node')], 'v2.30.0')).toEqual([]);
});
