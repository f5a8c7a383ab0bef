import { expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import { compareInventories } from './compare';

test('a re-import is compared by host, role, group, order and variable', () => {
  const before = inventoryFrom({
    hosts: '[etcd]\ne1\ne2\n[kube_node]\nw1 ip=192.0.2.1\nw2',
    'group_vars/all.yml': 'db_password: one\nsame: 1',
  });
  const after = inventoryFrom({
    hosts: '[etcd]\ne2\ne1\nw1\n[kube_node]\nw1\nw3\n[gpu]\nw1',
    'group_vars/all.yml': 'same: 1\ndb_password: two',
  });
  expect(compareInventories(before, after)).toEqual({
    identical: false,
    added: [{ host: 'w3', roles: ['worker'] }],
    removed: [{ host: 'w2', roles: ['worker'] }],
    roles: [{ host: 'w1', before: ['worker'], after: ['etcd', 'worker'] }],
    groups: [{ host: 'w1', joined: ['gpu'], left: [] }],
    order: [{ group: 'etcd', before: ['e1', 'e2'], after: ['e2', 'e1', 'w1'] }],
    variables: [
      {
        scope: 'group',
        owner: 'all',
        name: 'db_password',
        before: '********',
        after: '********',
        at: { file: 'group_vars/all.yml', line: 2 },
      },
      {
        scope: 'host',
        owner: 'w1',
        name: 'ip',
        before: '192.0.2.1',
        at: { file: 'hosts', line: 5 },
      },
    ],
    files: { added: [], removed: [], changed: ['hosts', 'group_vars/all.yml'] },
  });
});

test('a host that joins at the end is no change of order', () => {
  const [before, after] = ['[etcd]\ne1', '[etcd]\ne1\ne2'].map((hosts) => inventoryFrom({ hosts }));
  expect(compareInventories(before, after).order).toEqual([]);
  expect(compareInventories(before, before).identical).toBe(true);
});
