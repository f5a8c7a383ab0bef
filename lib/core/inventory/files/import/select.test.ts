import { expect, test } from 'vitest';
import { inventoryChecksum } from '../checksum';
import { readInventory } from '../read';
import { selectInventory } from './select';

function sourceWith(...paths: string[]) {
  const files = paths.map((path) => ({ path, bytes: Buffer.from('a: 1') }));
  const hosts = { path: 'hosts.ini', bytes: Buffer.from('[kube_node]\nw1') };
  return selectInventory([hosts, ...files], hosts.path);
}

test.each([
  'group_vars/all.YML',
  'group_vars/all.yml.txt',
  'group_vars/all/all.YML',
  'group_vars/kube_node/more/gpu.Json',
  'host_vars/w1.Yaml',
])('%s is named as ignored', (file) => {
  expect(readInventory(sourceWith(file)).warnings).toEqual([
    { file, cause: expect.stringMatching(/^Ansible ignores this file/) },
  ]);
});

test.each(['group_vars/all.yml', 'group_vars/README.md', 'group_vars/all/all.yml.bak'])(
  '%s draws no warning',
  (file) => expect(readInventory(sourceWith(file)).warnings).toEqual([]),
);

test('a file that is left out does not change the checksum', () => {
  const checksum = inventoryChecksum(sourceWith());
  expect(inventoryChecksum(sourceWith('group_vars/all/all.YML'))).toBe(checksum);
});
