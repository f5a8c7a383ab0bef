import { expect, test } from 'vitest';
import {
  budget,
  listJson,
  nodes,
  outcomeOf,
  planWith,
  pod,
  saidBy,
  workloads,
} from '@/test/evidence';
import { playbook, remove } from '@/test/plans';

const tight = workloads(pod('db-0', 'w3'), budget('db', 0));

test('a budget that allows nothing is named with its pods', () => {
  expect(saidBy('drain-blocked', planWith([remove('w3')], [nodes(), tight]))).toEqual([
    'acknowledge: The drain of w3 would stall at shop/db-0, under the budget shop/db: it allows 0 disruptions.',
  ]);
});

test('an author’s own removal is judged too', () => {
  const plan = planWith({ steps: [playbook('remove-node.yml -e node=w3')] }, [tight]);
  expect(outcomeOf(plan, 'drain-blocked')).toBe('finding');
});

test('pods are found under the Node’s name, where it is not the host’s', () => {
  const cluster = { hostVars: { w1: { kube_override_hostname: 'worker-1' } } };
  const objects = workloads(pod('db-0', 'worker-1'), budget('db', 0));
  expect(outcomeOf(planWith([remove('w1')], [objects], cluster), 'drain-blocked')).toBe('finding');
});

test('it passes only on whole lists', () => {
  const outcome = (output) =>
    outcomeOf(planWith([remove('w1')], [nodes(), output]), 'drain-blocked');
  expect(outcome(tight)).toBe('passed');
  expect(outcome(listJson([pod('db-0', 'w3'), budget('db', 0)]))).toBe('not-applicable');
});

test('a pod that is stuck Terminating is named', () => {
  const stuck = pod('db-0', 'w3', { metadata: { deletionTimestamp: '2026-02-01T00:00:00Z' } });
  expect(saidBy('drain-blocked', planWith([remove('w3')], [nodes(), workloads(stuck)]))).toEqual([
    'acknowledge: The drain of w3 would wait for shop/db-0, stuck Terminating.',
  ]);
});

const bare = workloads(pod('debug', 'w3', { owner: null }));
const drainOf = ({ steps }) => steps.find(({ task }) => task === 'drain').command;

test.each([
  ['with the Nodes', [nodes(), bare]],
  ['without the Nodes', [bare]],
])('where bare pods are seen %s, their loss is acknowledged and the drain forced', (_, outputs) => {
  const plan = planWith([remove('w3')], outputs);
  expect(saidBy('local-data', plan)).toEqual([expect.stringMatching(/^acknowledge.*shop\/debug/)]);
  expect(drainOf(plan)).toContain('--force');
  expect(saidBy('drain-blocked', plan)).toEqual([]);
  expect(drainOf(planWith([remove('w2')], outputs))).not.toContain('--force');
});

test.each([
  ['w3', 1],
  ['node/w3 --force=false', 1],
  ['w3 --force', 0],
])('an author’s `kubectl drain %s` of bare pods gives %i findings', (words, count) => {
  const steps = [
    { run: `kubectl drain ${words}`, on: 'cp1' },
    playbook('remove-node.yml -e node=w3'),
  ];
  expect(saidBy('drain-blocked', planWith({ steps }, [nodes(), bare]))).toEqual(
    Array(count).fill(expect.stringContaining('drains w3 without --force')),
  );
});
