import { expect, test } from 'vitest';
import { add, planFor, STACKED } from '@/test/plans';
import { reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { podCidrCapacity } from './pod-cidr-capacity';

const check = (nodes: number, settings: string) =>
  reportsOf(podCidrCapacity, {
    'hosts.ini': `${SMALL_CLUSTER}w[3:${nodes - 1}]\n[etcd]\ne1\n`,
    'group_vars/k8s_cluster.yml': settings,
  });

test('the default subnet holds 64 flannel nodes and not 65', () => {
  expect(check(64, 'kube_network_plugin: flannel')).toEqual([]);
  expect(check(65, 'kube_network_plugin: flannel')).toMatchObject([
    { severity: 'block', message: expect.stringContaining('2^(24 − 18) = 64'), hosts: ['w64'] },
  ]);
});

test('Calico hands out its own, smaller blocks, unless it uses host-local addresses', () => {
  expect(check(256, '')).toEqual([]);
  expect(check(257, '')).toMatchObject([{ severity: 'acknowledge' }]);
  expect(check(65, 'calico_ipam_host_local: true')).toMatchObject([{ severity: 'block' }]);
});

test('the IPv6 subnet counts where that stack is on', () => {
  const settings = 'kube_network_plugin: cilium\nkube_pods_subnet_ipv6: 2001:db8::/118\n';
  expect(check(5, settings)).toEqual([]);
  expect(check(5, `${settings}ipv6_stack: true`)).toMatchObject([
    { severity: 'block', at: { line: 2 } },
  ]);
});

test.each([
  [[add('w4'), add('w5'), add('w6')], ['w6']],
  [[add('w4'), add('cp4', STACKED), add('cp5', STACKED)], ['w4']],
])('in a plan, only a newcomer is said to go without (%#)', (operations, hosts) => {
  const vars = { kube_network_plugin: 'flannel', kube_pods_subnet: '10.233.64.0/21' };
  const { findings } = planFor(operations, { vars });
  expect(findings.filter(({ rule }) => rule === 'pod-cidr-capacity')).toMatchObject([{ hosts }]);
});
