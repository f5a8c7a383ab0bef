import { expect, test } from 'vitest';
import { blockingRules, connection, findingsOf, planFor, replace } from '@/test/plans';

const pinned = {
  hostVars: Object.fromEntries([1, 2, 3].map((n) => [`cp${n}`, { etcd_member_name: `etcd${n}` }])),
};
const named = (name) => ({ vars: { ...connection('cp4'), etcd_member_name: name } });

test('reusing etcd2 for a replacement that is appended third is blocked', () => {
  const plan = planFor(
    { operations: [replace('cp2', 'cp4', named('etcd2'))], unreachable: ['cp2'] },
    pinned,
  );
  expect(findingsOf(plan, 'etcd-member-name')[0].hosts).toEqual(['cp4', 'cp3']);
});

test('among pinned names the planner gives the newcomer one that cannot clash', () => {
  const plan = planFor({ operations: [replace('cp2', 'cp4')], unreachable: ['cp2'] }, pinned);
  expect(plan.steps.find(({ id }) => id === 'list:cp4').patch).toContain(
    'etcd_member_name=etcd-cp4',
  );
  expect(blockingRules(plan)).toEqual([]);
});

test('a name that another member keeps is blocked', () => {
  const cluster = { hostVars: { cp1: { etcd_member_name: 'alpha' } } };
  expect(blockingRules(planFor([replace('cp3', 'cp4', named('alpha'))], cluster))).toEqual([
    'etcd-member-name',
  ]);
});
