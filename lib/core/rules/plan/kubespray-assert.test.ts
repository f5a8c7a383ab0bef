import { expect, test } from 'vitest';
import { add, CONTROL_PLANES, findingsOf, hosts, planFor, playbook, replace } from '@/test/plans';

const four = hosts({ controlPlanes: [...CONTROL_PLANES, 'cp4'] });
const stepsAtFault = (steps, cluster) =>
  findingsOf(planFor({ steps }, cluster), 'kubespray-assert').map(({ step }) => step);

test.each([
  ['v2.27.1', ['own:3']],
  ['v2.28.1', ['own:3', 'own:4']],
  ['v2.30.0', ['own:2', 'own:3', 'own:4']],
])('on %s an even count stops the playbooks that assert it', (tag, expected) => {
  const steps = [
    four,
    ...['playbooks/facts.yml', 'cluster.yml', 'remove-node.yml -e node=cp3'].map(playbook),
  ];
  expect(stepsAtFault(steps, { tag })).toEqual(expected);
});

test('ignore_assert_errors lets an even count pass, also as key=value', () => {
  expect(stepsAtFault([four, playbook('cluster.yml -e ignore_assert_errors=yes')])).toEqual([]);
});

test('a validation that ignore_assert_errors would hide is still blocked', () => {
  const plan = planFor([replace('cp3', 'cp4')], { vars: { helm_enabled: 'true' } });
  expect(findingsOf(plan, 'kubespray-assert')[0].message).toContain('switches off a validation');
});

test('a limited run beside a dead node depends on the fact cache', () => {
  const change = { operations: [add('w4')], unreachable: ['w2'] };
  expect(findingsOf(planFor(change), 'kubespray-assert')).toMatchObject([
    { severity: 'acknowledge' },
  ]);
  expect(findingsOf(planFor(change, { tag: 'v2.26.1' }), 'kubespray-assert')).toEqual([]);
});
