import { expect, test } from 'vitest';
import { add, findingsOf, hostsIni, planFor } from '@/test/plans';
import { reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { kubeVersionUnpinned } from './kube-version-unpinned';

const PINNED = { 'group_vars/k8s_cluster.yml': 'kube_version: 1.34.3' };

test('the finding for an unpinned cluster stays the same when a node joins', () => {
  const reports = reportsOf(kubeVersionUnpinned);
  expect(reports).toMatchObject([{ message: expect.stringContaining('its default, 1.34.3') }]);
  expect(reportsOf(kubeVersionUnpinned, { 'hosts.ini': `${SMALL_CLUSTER}w3\n` })).toEqual(reports);
});

test('a pin in k8s_cluster misses dedicated etcd hosts, which then get another etcd', () => {
  expect(
    reportsOf(
      kubeVersionUnpinned,
      { 'hosts.ini': `${SMALL_CLUSTER}[etcd]\ne1\n`, ...PINNED },
      'v2.31.0',
    ),
  ).toMatchObject([
    { hosts: ['e1'], message: expect.stringMatching(/etcd 3\.6\.\d+ instead of 3\.5\./) },
  ]);
});

test('a bastion needs no pin', () => {
  expect(
    reportsOf(kubeVersionUnpinned, { 'hosts.ini': `${SMALL_CLUSTER}[bastion]\nb\n`, ...PINNED }),
  ).toEqual([]);
});

test.each([
  ['note', { operations: [{ maintain: { hosts: 'w1', run: 'apt-get upgrade', reboot: true } }] }],
  ['acknowledge', { operations: [add('w4')] }],
  ['acknowledge', { steps: [{ run: 'make scale' }] }],
])('it is a finding to %s in %j', (severity, change) => {
  const plan = planFor(change, { files: { 'hosts.ini': hostsIni() } });
  expect(findingsOf(plan, 'kube-version-unpinned')).toMatchObject([{ severity }]);
});
