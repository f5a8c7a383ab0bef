import { describe, expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import { WRITTEN_VALUES } from '@/test/inventory-values';
import type { InventoryEdit, Position } from '../../../model';
import { hostVariables } from '../host-variables';
import { hostVarsFiles } from './host-files';
import { editInventory } from './index';

const vars = new Map([['ip', '192.0.2.9']]);
const add = (host: string, groups: string[], position: Position = 'last') =>
  ({ op: 'add-host', host, groups, position, vars }) as const;
const remove = (host: string) => ({ op: 'remove-host', host }) as const;
const moveLast = (host: string, group: string) =>
  ({ op: 'move-host', host, group, position: 'last' }) as const;

function filesAfter(files: Record<string, string>, ...edits: InventoryEdit[]) {
  const { source } = editInventory(inventoryFrom(files), edits);
  return Object.fromEntries(source.files.map(({ path, text }) => [path, text]));
}
const textAfter = (hosts: string, ...edits: InventoryEdit[]) =>
  filesAfter({ hosts }, ...edits).hosts;

describe("a new host follows the file's habit", () => {
  test('in [all], lined up, with the same line ends', () => {
    const before = '[all]\r\nnode1   ip=192.0.2.1\r\n\r\n[kube_node]\r\n  node1 # old';
    expect(textAfter(before, add('w2', ['kube_node']))).toBe(
      '[all]\r\nnode1   ip=192.0.2.1\r\nw2      ip=192.0.2.9\r\n\r\n[kube_node]\r\n  node1 # old\r\n  w2\r\n',
    );
  });

  test('in the chosen child group alone', () => {
    const before = '[kube_node:children]\ngpu\n[gpu]\ng1 ip=192.0.2.1\n';
    expect(textAfter(before, add('g2', ['kube_node', 'gpu']))).toBe(`${before}g2 ip=192.0.2.9\n`);
  });

  test('in host_vars, laid out as the others are', () => {
    const files = { hosts: '[a]\nw1\n', 'host_vars/w1/main.yaml': '---\nip: 192.0.2.1\n' };
    expect(filesAfter(files, add('w2', ['a']))).toEqual({
      ...files,
      hosts: '[a]\nw1\nw2\n',
      'host_vars/w2/main.yaml': '---\nip: 192.0.2.9\n',
    });
  });

  test('in YAML, filling an empty group and creating a missing one', () => {
    const before = 'all:\n    children:\n        etcd:\n            hosts: {} # none yet\n';
    expect(textAfter(before, add('e1', ['etcd', 'ssd']))).toBe(`all:
    children:
        etcd:
            hosts: # none yet
                e1:
                    ip: 192.0.2.9
        ssd:
            hosts:
                e1:
`);
  });

  test('in saved ansible-inventory output', () => {
    const json = (hosts: string[]) => {
      const hostvars = Object.fromEntries(hosts.map((host) => [host, { ip: '192.0.2.9' }]));
      return JSON.stringify({ _meta: { hostvars }, a: { hosts } }, null, 4);
    };
    expect(textAfter(json(['w1', 'w2']), add('w3', ['a']), remove('w1'))).toBe(json(['w2', 'w3']));
  });

  test('a leftover host_vars file cannot override the new address', () => {
    const files = { hosts: '[a]\nw1 ip=192.0.2.1\n', 'host_vars/w2.yml': 'ip: 192.0.2.2 # old\n' };
    expect(filesAfter(files, add('w2', ['a']))['host_vars/w2.yml']).toBe('ip: 192.0.2.9 # old\n');
  });

  test('5,000 hosts come in one batch', () => {
    const edits = Array.from({ length: 5000 }, (_, index) => add(`n${index}`, ['a']));
    expect(editInventory(inventoryFrom({ hosts: '[a]\nw1' }), edits).hosts.size).toBe(5001);
  });
});

describe('removing a host', () => {
  test('splits its range, keeping the step, port and variables', () => {
    expect(textAfter('w[01:09:2]:22 a=1 # rack\n', remove('w03'))).toBe(
      'w01:22 a=1 # rack\nw[05:09:2]:22 a=1 # rack\n',
    );
  });

  test('deletes its host_vars, which a rebuild can put back', () => {
    const files = {
      hosts: '[a]\nw1\nw10\n',
      'host_vars/w1/a.yml': 'a: 1\n',
      'host_vars/w10': 'a: 2\n',
    };
    const before = inventoryFrom(files);
    const without = editInventory(before, [remove('w1')]);
    expect(without.source.files.map(({ path }) => path)).toEqual(['hosts', 'host_vars/w10']);
    const varsFiles = hostVarsFiles(before, 'w1');
    const rebuilt = editInventory(without, [{ ...add('w1', ['a']), varsFiles }]);
    expect(Object.fromEntries(hostVariables(rebuilt, 'w1'))).toEqual({ a: 1, ip: '192.0.2.9' });
  });

  test('writes out what other hosts took from its anchor', () => {
    const before = 'a:\n  hosts:\n    w1: &w\n      user: ops\n    w2:\n      <<: *w\n      b: 1\n';
    expect(textAfter(before, remove('w1'))).toBe(
      'a:\n  hosts:\n    w2:\n      user: ops\n      b: 1\n',
    );
  });
});

describe('with etcd defined through kube_control_plane', () => {
  const PLANE = '[kube_control_plane]\ncp1\ncp2\n';
  const LINK = '[etcd:children]\nkube_control_plane\n';
  const NEW = 'n ip=192.0.2.9\n';

  test.each([
    [
      'a host for both is listed once',
      [add('n', ['kube_control_plane', 'etcd'])],
      PLANE + NEW + LINK,
    ],
    [
      'an etcd host goes after the others',
      [add('n', ['etcd'])],
      `${PLANE}[etcd]\ncp1\ncp2\n${NEW}\n${LINK}`,
    ],
    [
      'a control plane stays out of etcd',
      [add('n', ['kube_control_plane'])],
      `${PLANE}${NEW}[etcd]\ncp1\ncp2\n`,
    ],
    [
      'a move in both moves one line',
      [moveLast('cp1', 'kube_control_plane'), moveLast('cp1', 'etcd')],
      `[kube_control_plane]\ncp2\ncp1\n${LINK}`,
    ],
    [
      'a move in etcd leaves the other be',
      [moveLast('cp1', 'etcd')],
      `${PLANE}[etcd]\ncp2\n\n${LINK}`,
    ],
  ])('%s', (_, edits, after) => {
    expect(textAfter(PLANE + LINK, ...edits)).toBe(after);
  });

  test('parting the two is refused where it would change a variable', () => {
    const hosts = `${PLANE}${LINK}[zone]\ncp1\n[zone:vars]\na=1\n[kube_control_plane:vars]\na=2\n`;
    expect(() => textAfter(hosts, add('n', ['kube_control_plane']))).toThrow(
      /changes which group sets a on cp1. Give the host both roles/,
    );
  });

  test('an alias stays while both groups change alike, and is written out when they part', () => {
    const plane = 'kube_control_plane:\n  hosts: &cp\n    cp1:\n';
    const before = `${plane}etcd:\n  hosts: *cp\n`;
    expect(textAfter(before, add('n', ['kube_control_plane', 'etcd']))).toContain('hosts: *cp');
    expect(textAfter(before, add('n', ['etcd']))).toBe(
      `${plane}etcd:\n  hosts:\n    cp1:\n    n:\n      ip: 192.0.2.9\n`,
    );
  });
});

describe('user text', () => {
  test.each([
    [{ hosts: '[a]\nw1 ip=1\n' }],
    [{ hosts: 'a:\n  hosts:\n    w1:\n      ip: 1\n' }],
    [{ hosts: 'a:\n  hosts: {w1: {ip: 1}}\n' }],
    [{ hosts: '{"a": {"hosts": {"w1": {"ip": 1}}}}' }],
    [{ hosts: '[a]\nw1\n', 'host_vars/w1.yml': 'ip: 1\n' }],
  ])('stays a value in %j', (files) => {
    for (const value of WRITTEN_VALUES) {
      const written = new Map([['ip', value]]);
      const after = editInventory(inventoryFrom(files), [
        { ...add('w2', ['a']), vars: written },
        { op: 'set-host-vars', host: 'w1', vars: written },
      ]);
      expect(Object.fromEntries(after.members)).toEqual({
        all: ['w1', 'w2'],
        a: ['w1', 'w2'],
        ungrouped: [],
      });
      expect([hostVariables(after, 'w1'), hostVariables(after, 'w2')]).toStrictEqual([
        written,
        written,
      ]);
    }
  });

  test.each([
    [add('w2\n[evil]', ['a']), 'cannot be the name of a host'],
    [add('../w2', ['a']), 'cannot be the name of a host'],
    [add('w2', ['a]\nevil']), 'cannot be the name of a group'],
    [{ ...add('w2', ['a']), vars: new Map([['a=1 b', 1]]) }, 'cannot be a variable'],
    [add('a', ['a']), 'is the name of a group'],
    [add('w1', ['a']), 'hosts:2: w1 is already in the inventory'],
    [remove('w9'), 'w9 is not in the inventory'],
    [moveLast('w1', 'etcd'), 'w1 is not in etcd'],
  ])('%j is refused', (edit, message) => {
    expect(() => textAfter('[a]\nw1\n', edit)).toThrow(message);
  });
});

test('an edit shares the parsed files that it does not change', () => {
  const before = inventoryFrom({ hosts: '[a]\nw1\n', 'group_vars/all.yml': 'a: 1' });
  const after = editInventory(before, [add('w2', ['a'])]);
  expect(after.groupVarFiles.get('all')![0]).toBe(before.groupVarFiles.get('all')![0]);
});
