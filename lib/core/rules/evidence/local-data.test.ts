import { expect, test } from 'vitest';
import { localVolume, nodes, outcomeOf, planWith, pod, saidBy, workloads } from '@/test/evidence';
import { remove } from '@/test/plans';

const OBJECTS = workloads(
  localVolume('data', 'w3'),
  pod('debug', 'w3', { owner: null }),
  pod('web', 'w3', { volumes: [{ name: 'cache', emptyDir: {} }] }),
);

test('volumes and bare pods need a reason, and scratch space is a note', () => {
  expect(saidBy('local-data', planWith([remove('w3')], [nodes(), OBJECTS]))).toEqual([
    'acknowledge: With w3 the cluster loses the local volume of shop/data.',
    'acknowledge: With w3 the cluster loses pods that no controller will recreate: shop/debug.',
    'note: With w3 the cluster loses the emptyDir volumes of shop/web.',
  ]);
});

test('a host that is down loses them too, and no list of Nodes is needed', () => {
  const plan = planWith({ operations: [remove('w3')], unreachable: ['w3'] }, [OBJECTS]);
  expect(saidBy('local-data', plan)).toHaveLength(3);
});

test('another node may leave', () => {
  expect(outcomeOf(planWith([remove('w1')], [nodes(), OBJECTS]), 'local-data')).toBe('passed');
});

test('without the pods nothing is concluded', () => {
  expect(outcomeOf(planWith([remove('w1')], [nodes()]), 'local-data')).toBe('not-applicable');
});
