import { expect, test } from 'vitest';
import { findingsOf, planFor, remove, replace } from '@/test/plans';

const found = (change, cluster) =>
  findingsOf(planFor(change, cluster), 'last-of-role').map(({ message }) => message);

test('the only etcd member cannot leave', () => {
  expect(found([remove('cp1')], { controlPlanes: ['cp1'] })[0]).toContain('the last etcd member');
});

test('the only control plane cannot leave', () => {
  expect(found([remove('cp1')], { controlPlanes: ['cp1'], etcd: ['e1'] })[0]).toContain(
    'last working control plane',
  );
});

test('the last worker cannot leave, unless a control plane runs pods', () => {
  expect(found([remove('w1')], { workers: ['w1'] })).toHaveLength(1);
  expect(found([remove('w1')], { workers: ['cp1', 'w1'] })).toEqual([]);
});

test('a dead last worker may be replaced, but not just removed', () => {
  const cluster = { workers: ['w1'] };
  expect(found({ operations: [replace('w1', 'w2')], unreachable: ['w1'] }, cluster)).toEqual([]);
  expect(found({ operations: [remove('w1')], unreachable: ['w1'] }, cluster)).toHaveLength(1);
});
