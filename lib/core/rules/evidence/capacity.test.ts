import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { nodes, outcomeOf, planWith, pod, saidBy, workloads } from '@/test/evidence';
import { findingsOf, remove, replace } from '@/test/plans';

const big = pod('big', 'w3', { requests: { memory: '20Gi' } });

test('a pod that fits nowhere is named, with the arithmetic', () => {
  expect(saidBy('capacity', planWith([remove('w3')], [nodes(), workloads(big)]))).toEqual([
    expect.stringMatching(/^acknowledge: 1 pod from w3 .*shop\/big.*20480Mi memory.* is 16384Mi/),
  ]);
});

test('a replacement may suit it, and the fix says so', () => {
  const plan = planWith([replace('w3', 'w4')], [nodes(), workloads(big)]);
  expect(findingsOf(plan, 'capacity')[0].fix).toContain('depend on w4');
});

test('a pod that its local volume holds back is no matter of room', () => {
  const objects = [pod('db', 'w3', given.mounts('a')), given.localVolume('a', 'w3')];
  const plan = planWith([remove('w3')], [nodes(), workloads(...objects)]);
  expect(outcomeOf(plan, 'capacity')).toBe('passed');
  expect(plan.drainForecast.nodes[0].unplaced).toMatchObject([{ pod: 'shop/db', pinned: true }]);
});

test('a table of Nodes gives no sizes, so nothing is concluded', () => {
  const outputs = [given.nodeTable(given.nodeObjects()), workloads(big)];
  expect(outcomeOf(planWith([remove('w3')], outputs), 'capacity')).toBe('not-applicable');
});
