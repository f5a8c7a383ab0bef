import { expect, test } from 'vitest';
import { checkWith, health, memberList, outcomeOf, planWith, saidBy } from '@/test/evidence';
import { add, CONTROL_PLANES, replace } from '@/test/plans';

const RULE = 'etcd-membership-drift';
const WITH_STRAY = [...CONTROL_PLANES, 'cp9'];

test('it passes only on a member list', () => {
  expect(outcomeOf(checkWith([memberList()]), RULE)).toBe('passed');
  expect(outcomeOf(checkWith([health()]), RULE)).toBe('not-applicable');
});

test('members are matched by address, whatever their names and order', () => {
  expect(saidBy(RULE, checkWith([memberList(CONTROL_PLANES.toReversed())]))).toEqual([]);
});

test.each([
  [memberList(WITH_STRAY), 'https://192.0.2.19:2380) of etcd matches no etcd host'],
  [memberList(['cp1', 'cp2']), 'cp3 (192.0.2.13) is an etcd host in the inventory, and none'],
  [memberList(CONTROL_PLANES, { unstarted: ['cp3'] }), 'was added and has never started'],
  [memberList(CONTROL_PLANES, { learners: ['cp3'] }), 'is still a learner'],
])('a difference blocks a change that leaves it (%#)', (output, words) => {
  const [said, ...others] = saidBy(RULE, planWith([add('w4')], [output]));
  expect(said).toMatch(/^block: /);
  expect(said).toContain(words);
  expect(others).toEqual([]);
});

test('a forgotten member of the events cluster blocks too', () => {
  const outputs = [memberList(), memberList(WITH_STRAY, { events: true })];
  const cluster = { vars: { etcd_events_cluster_enabled: true, etcd_events_cluster_setup: true } };
  expect(saidBy(RULE, checkWith(outputs, cluster))).toEqual([expect.stringContaining(':2382')]);
});

test('replacing the member that never started fixes it', () => {
  const outputs = [memberList(CONTROL_PLANES, { unstarted: ['cp3'] }), health(['cp1', 'cp2'])];
  expect(saidBy(RULE, planWith([replace('cp3', 'cp4')], outputs))).toEqual([]);
});
