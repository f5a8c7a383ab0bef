import { expect, test } from 'vitest';
import {
  add,
  blockingRules,
  clusterFiles,
  findingsOf,
  hostsIni,
  planFor,
  remove,
  replace,
} from '@/test/plans';

test('a name that is in use cannot join', () => {
  expect(blockingRules(planFor([add('w1')]))).toEqual(['duplicate-host']);
  expect(blockingRules(planFor([add('w4'), add('w4')]))).toEqual(['duplicate-host']);
  expect(blockingRules(planFor([replace('w1', 'w1', { order: 'add-first' })]))).toContain(
    'duplicate-host',
  );
});

test('a host may change its roles by leaving and joining in one change', () => {
  const plan = planFor([remove('w3'), add('w3', ['control-plane'])]);
  expect(blockingRules(plan)).toEqual([]);
  expect(plan.topology.after['control-plane']).toContain('w3');
});

test('with kubeadm etcd the two groups must stay equal', () => {
  const operations = [add('cp4', ['control-plane']), add('cp5', ['control-plane'])];
  const plan = planFor(operations, { vars: { etcd_deployment_type: 'kubeadm' } });
  expect(blockingRules(plan)).toEqual(['inventory-groups']);
});

test.each([
  ['[etcd:children]\nkube_control_plane\n', '[etcd]\ncp1\ncp2\ncp3\n', 1],
  ['[etcd:children]\nkube_control_plane\n', '[etcd:children]\nkube_control_plane\n\n# kept\n', 0],
  ['[etcd]\ncp1\ncp2\ncp3\n', '[etcd:children]\nkube_control_plane\n', 0],
])('an edit from %j to %j undoes %i link between role groups', (before, after, count) => {
  const written = (etcd) => hostsIni().replace('[etcd]\ncp1\ncp2\ncp3\n', etcd);
  const files = { ...clusterFiles(), 'hosts.ini': written(before) };
  const plan = planFor({ steps: [{ hosts: written(after) }] }, { files });
  expect(findingsOf(plan, 'inventory-groups').map(({ severity }) => severity)).toEqual(
    Array(count).fill('acknowledge'),
  );
});
