import { expect, test } from 'vitest';
import { finding, foundIn, joinWorker } from '@/test/own-steps';
import { playbook } from '@/test/plans';

const found = (args, vars, tag) => foundIn('disruptive-setting', [playbook(args)], { vars, tag });

test.each([
  ['upgrade-cluster.yml', { system_upgrade: true }, 'may reboot'],
  ['upgrade-cluster.yml -e system_upgrade=true', {}, 'every package'],
  ['upgrade-cluster.yml', { dns_mode: 'manual' }, 'coredns to zero'],
  ['cluster.yml --skip-tags=etcd', { upgrade_cluster_setup: true }, 'upgrade on cp1, cp2 and cp3'],
])('%s with %j', (args, vars, text) => {
  expect(found(args, vars)).toMatchObject([finding('acknowledge', text)]);
});

test.each([
  ['cluster.yml', { system_upgrade: true, dns_mode: 'manual' }],
  [`upgrade-cluster.yml -e '{"system_upgrade":false}'`, { system_upgrade: true }],
  ['upgrade-cluster.yml --skip-tags=system-upgrade', { system_upgrade: true }],
  ['cluster.yml --tags=nginx', { upgrade_cluster_setup: true }],
  ['cluster.yml --limit=w1', { upgrade_cluster_setup: true }],
])('%s is harmless with %j', (args, vars) => {
  expect(found(args, vars)).toEqual([]);
});

test('scale.yml obeys none of them', () => {
  const vars = { system_upgrade: true, upgrade_cluster_setup: true };
  expect(foundIn('disruptive-setting', joinWorker('scale.yml'), { vars })).toEqual([]);
});

test('a switch counts only on a release that reads it', () => {
  const vars = { kube_network_plugin: 'cilium', cilium_remove_old_resources: true };
  expect(found('cluster.yml', vars, 'v2.29.1')).toMatchObject([finding('acknowledge', 'Cilium')]);
  expect(found('cluster.yml', vars, 'v2.30.0')).toEqual([]);
});
