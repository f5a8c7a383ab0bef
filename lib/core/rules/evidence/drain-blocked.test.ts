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
