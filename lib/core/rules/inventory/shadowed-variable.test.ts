import { expect, test } from 'vitest';
import { reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { shadowedVariable } from './shadowed-variable';

const check = (files: Record<string, string>) => reportsOf(shadowedVariable, files);

test('lines that one file overrides everywhere come in one note', () => {
  expect(
    check({
      'hosts.ini': `${SMALL_CLUSTER}[kube_node:vars]\na=1\nb=1\n`,
      'group_vars/all.yml': 'a: 2\nb: 2',
    }),
  ).toMatchObject([
    {
      severity: 'note',
      message: 'a and b in hosts.ini have no effect: group_vars/all.yml overrides them.',
      at: { line: 9 },
    },
  ]);
});

test('a line that still reaches one host, or is repeated with its own value, passes', () => {
  expect(
    check({
      'group_vars/kube_node.yml': 'a: 1\nb: 1',
      'host_vars/w1.yml': 'a: 2\nb: 1',
      'host_vars/w2.yml': 'b: 1',
    }),
  ).toEqual([]);
});

test('a role variable can be changed only with -e', () => {
  expect(check({ 'group_vars/all.yml': 'kube_major_version: "1.30"' })).toMatchObject([
    { fix: 'Only -e can change it.' },
  ]);
});

test('files of a group or host that does not exist are noted, but not those of a built group', () => {
  const reports = check({
    'group_vars/k8s-cluster.yml': 'a: 1',
    'group_vars/k8s_cluster.yml': 'b: 1',
    'host_vars/w9.yml': 'a: 1',
  });
  expect(reports.map(({ at }) => at?.file)).toEqual([
    'group_vars/k8s-cluster.yml',
    'host_vars/w9.yml',
  ]);
});
