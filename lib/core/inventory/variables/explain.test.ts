import { expect, test } from 'vitest';
import { ENCRYPTED_VALUE, viewOf } from '@/test/variables';
import { findRelease } from '../releases';
import { explainVariable, listVariables } from './explain';

const release = findRelease('v2.30.0');

test('an explanation says where ansible-inventory sees another value', () => {
  const { inventory } = viewOf({
    'group_vars/all.yml': 'x: 1',
    'group_vars/k8s_cluster.yml': 'x: "{{ 1 + 1 }}"',
  });
  expect(explainVariable(inventory, release, 'w1', 'x')).toMatchObject({
    known: true,
    value: 2,
    raw: '{{ 1 + 1 }}',
    source: { layer: 'group_vars', file: 'group_vars/k8s_cluster.yml', line: 1 },
    overridden: [{ layer: 'group_vars', file: 'group_vars/all.yml', line: 1, value: 1 }],
    ansibleInventory: { shows: { value: 1 } },
  });
  expect(explainVariable(inventory, release, 'w1', 'ip').ansibleInventory).toBeUndefined();
});

test('a secret stays hidden in everything that is made from it', () => {
  const { inventory } = viewOf({
    'group_vars/all.yml': `
db_password: hunter2
login: { user: admin, password: hunter2 }
copy: "{{ db_password }}"
part: "x{{ login.password[:6] | upper }}"
size: "{{ db_password | length }}"
files_repo: https://me:hunter2@mirror.example.com
url: "{{ files_repo }}/{{ image_arch }}"
sealed: ${ENCRYPTED_VALUE}`,
    'host_vars/w1.yml': 'db_password: hunter3',
  });
  const listed = listVariables(inventory, release, 'w1');
  expect(JSON.stringify(listed)).not.toMatch(/hunter|61626364/i);
  const values = Object.fromEntries(listed.map(({ name, value }) => [name, value]));
  expect(values).toMatchObject({
    size: '********',
    login: { user: 'admin' },
    bin_dir: '/usr/local/bin',
  });
});

test('a host that the inventory lacks is refused', () => {
  expect(() => explainVariable(viewOf().inventory, release, 'w9', 'ip')).toThrow(
    'there is no host "w9"',
  );
});
