import { expect, test } from 'vitest';
import { CLUSTER_GROUP, reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { inventoryGroups } from './inventory-groups';

const check = (hosts: string, tag?: string, settings = '') =>
  reportsOf(inventoryGroups, { 'hosts.ini': hosts, 'group_vars/all.yml': settings }, tag);
const OLD_NAMES = (SMALL_CLUSTER + CLUSTER_GROUP)
  .replaceAll('kube_control_plane', 'kube-master')
  .replaceAll('kube_node', 'kube-node')
  .replace('k8s_cluster', 'k8s-cluster');

test('a sound inventory passes, with a bastion and groups of its own', () => {
  expect(check(`${SMALL_CLUSTER}[bastion]\nbastion\n[etcd2]\nw1\n[masters]\ncp1\n`)).toEqual([]);
});

test('[masters] suggests kube_control_plane', () => {
  expect(check(SMALL_CLUSTER.replace('kube_control_plane', 'masters'))).toMatchObject([
    {
      severity: 'block',
      fix: expect.stringContaining('Rename masters to kube_control_plane'),
      at: { line: 1 },
    },
  ]);
});

test.each(['kube_nodes', 'Kube_Node', 'kube_ndoe'])('a worker under [%s] is found', (group) => {
  expect(check(`${SMALL_CLUSTER}[${group}]\nw3\n`)).toMatchObject([
    { severity: 'block', hosts: ['w3'] },
  ]);
});

test('groups listed without :children are found', () => {
  expect(check(SMALL_CLUSTER + CLUSTER_GROUP.replace(':children', ''))).toMatchObject([
    { hosts: ['kube_control_plane', 'kube_node'], at: { line: 9 } },
  ]);
});

test('k8s_cluster must be written up to v2.26', () => {
  expect(check(SMALL_CLUSTER, 'v2.26.1')).toMatchObject([
    { severity: 'block', hosts: ['cp1', 'w1', 'w2'] },
  ]);
  expect(check(SMALL_CLUSTER + CLUSTER_GROUP, 'v2.26.1')).toEqual([]);
});

test('old names block from v2.27, and need acknowledging before', () => {
  expect(check(OLD_NAMES, 'v2.27.0')).toMatchObject([
    { severity: 'block', fix: expect.stringContaining('kube-master to kube_control_plane') },
  ]);
  expect(check(OLD_NAMES, 'v2.26.1')).toMatchObject([{ severity: 'acknowledge' }]);
});

test('only kubeadm etcd can do without the etcd group, and there it must match the control planes', () => {
  const kubeadm = 'etcd_deployment_type: kubeadm';
  const noEtcd = SMALL_CLUSTER.replace('[etcd]\ncp1\n', '');
  expect(check(noEtcd)).toMatchObject([{ severity: 'block' }]);
  expect(check(noEtcd, 'v2.30.0', kubeadm)).toMatchObject([{ severity: 'acknowledge' }]);
  expect(check(`${SMALL_CLUSTER}[etcd]\nw1\n`, 'v2.30.0', kubeadm)).toMatchObject([
    { severity: 'block', hosts: ['w1'] },
  ]);
});
