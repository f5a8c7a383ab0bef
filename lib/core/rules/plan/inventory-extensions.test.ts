import { expect, test } from 'vitest';
import { add, blockingRules, planFor, remove, replace } from '@/test/plans';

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
