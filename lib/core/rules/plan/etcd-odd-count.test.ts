import { expect, test } from 'vitest';
import { add, findingsOf, planFor, replace, STACKED } from '@/test/plans';

const messages = (...args) =>
  findingsOf(planFor(...args), 'etcd-odd-count').map(({ message }) => message);

test('a fourth member is blocked, with the arithmetic', () => {
  expect(messages([add('cp4', STACKED)])).toEqual([
    'etcd ends with 4 members (cp1, cp2, cp3 and cp4). 4 members need 3 for quorum and tolerate 1 failure, no more than 3 would.',
  ]);
});

test('passing through four members is normal', () => {
  expect(messages([replace('cp3', 'cp4')])).toEqual([]);
});

test('it fires when the author deletes the removal from a replacement', () => {
  const operations = [replace('cp3', 'cp4')];
  const kept = planFor(operations).steps.filter(({ id }) => !/^(remove|unlist):/.test(id));
  expect(messages({ operations, steps: kept.map(({ id }) => ({ generated: id })) })).toHaveLength(
    1,
  );
});

test('with kubeadm etcd a control plane counts as a member whatever the group says', () => {
  expect(
    messages([add('cp4', ['control-plane'])], { vars: { etcd_deployment_type: 'kubeadm' } }),
  ).toHaveLength(1);
});

test('a cluster that is even already is blocked for a worker change too', () => {
  expect(messages([add('w4')], { controlPlanes: ['cp1', 'cp2'] })[0]).toMatch(
    /^etcd has 2 members/,
  );
});
