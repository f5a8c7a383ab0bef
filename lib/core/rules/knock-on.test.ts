import { expect, test } from 'vitest';
import { ALL_HOSTS, health, memberList, planWith, saidBy } from '@/test/evidence';
import { blockingRules, replace } from '@/test/plans';

test('members that match no host are told as that, and as nothing else', () => {
  const bare = { ansible_host: undefined, ip: undefined };
  const hostVars = Object.fromEntries(ALL_HOSTS.map((host) => [host, bare]));
  const change = { operations: [replace('cp3', 'cp4')], unreachable: ['cp3'] };
  const plan = planWith(change, [memberList(), health(undefined, { down: ['cp3'] })], { hostVars });
  expect(blockingRules(plan)).toEqual(['etcd-membership-drift']);
  expect(plan.rules).toContainEqual({ rule: 'control-plane-not-first', outcome: 'not-applicable' });
});

test('a join that etcd refuses is not said to leave addresses behind', () => {
  const members = memberList(['cp1', 'cp2', 'cp3', 'cp4'], { unstarted: ['cp4'] });
  const plan = planWith([replace('cp3', 'cp5')], [members, health()]);
  expect(blockingRules(plan)).toContain('etcd-membership-drift');
  expect(saidBy('incomplete-removal', plan)).toEqual([]);
});
