import { expect, test } from 'vitest';
import { readInventory } from '../read';
import { findInventories } from './find';
import { pastedInventory, selectInventory } from './select';

const raw = (files: Record<string, string>) =>
  Object.entries(files).map(([path, text]) => ({ path, bytes: Buffer.from(text) }));

const REPOSITORY = raw({
  'ansible.cfg': '[defaults]\nforks=5',
  'requirements.txt': 'ansible==10',
  'cluster.yml': '- name: a\n  hosts: kube_node',
  'docs/inventory.md': '[kube_node]\nw1',
  'roles/a/defaults/main.yml': 'dns:\n  hosts:\n    a:',
  'inventory/sample/inventory.ini': '[kube_node]\n# w1',
  'inventory/broken/hosts.ini': '[kube_node]\nw1 oops',
  'inventory/prod/seoul.k8s': '[kube_node]\nw1\nw2',
  'inventory/prod/README': 'Our cluster',
  'inventory/prod/group_vars/all/all.yml': 'a: 1',
  'inventory/prod/group_vars/all/id.pem': 'never loaded',
  'inventory/prod/credentials/kube_user.creds': 'hunter2',
  'inventory/prod/artifacts/admin.conf': 'hunter2',
});

test('a repository offers its inventories and nothing else', () => {
  expect(findInventories(REPOSITORY)).toEqual({
    candidates: [
      { hostsFile: 'inventory/prod/seoul.k8s', hostCount: 2 },
      { hostsFile: 'inventory/broken/hosts.ini' },
      { hostsFile: 'inventory/sample/inventory.ini', hostCount: 0 },
    ],
    skipped: ['inventory/prod/credentials/kube_user.creds', 'inventory/prod/artifacts/admin.conf'],
  });
});

test('a lone file is offered whatever it holds, so that it gets its own error', () => {
  expect(findInventories(raw({ 'ec2.py': '#!/bin/python' })).candidates).toEqual([
    { hostsFile: 'ec2.py' },
  ]);
});

test('only the hosts file and the variables that Ansible loads are selected', () => {
  const { hostsFile, files } = selectInventory(REPOSITORY, 'inventory/prod/seoul.k8s');
  expect(files.map(({ path }) => path)).toEqual([hostsFile, 'group_vars/all/all.yml']);
  expect(() => selectInventory(REPOSITORY, 'inventory/prod/artifacts/admin.conf')).toThrow(
    'nothing under',
  );
});

test('a folder that Ansible loads nothing from still hides the file of its name', () => {
  const files = raw({ hosts: 'w1', 'group_vars/all.yml': 'a: 1', 'group_vars/all/README.md': 'x' });
  expect(readInventory(selectInventory(files, 'hosts')).groupVarFiles.size).toBe(0);
});

test('a link to variables that were left out, or to itself, is refused', () => {
  const select = (link: string) => () =>
    selectInventory(raw({ 'a/hosts': 'w1', 'a/group_vars': link }), 'a/hosts');
  expect(select('../common/group_vars')).toThrow('not among the files');
  expect(select('./group_vars')).toThrow('circle');
});

test.each([
  ['# ours\n[all]\nw1', 'inventory.ini'],
  ['w1:22 a="b: c"', 'inventory.ini'],
  ['```yaml\nall:\n  hosts:\n    w1:\n```', 'hosts.yaml'],
  ['{"all": {"hosts": {"w1": {}}}}', 'inventory.json'],
])('pasted %j is named %s', (text, name) => {
  const source = pastedInventory(text);
  expect([source.hostsFile, ...readInventory(source).hosts.keys()]).toEqual([name, 'w1']);
});
