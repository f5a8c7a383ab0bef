import { describe, expect, test } from 'vitest';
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

describe('a limit of etcd hosts alone, where k8s_cluster is not written', () => {
  const dedicated = { etcd: ['e1', 'e2', 'e3'], clusterGroup: false };
  const ASSERTS_OFF = `-e '{"ignore_assert_errors":true}'`;

  test.each([
    ['cluster.yml --limit=e1', {}, true],
    ['cluster.yml --limit=e1,cp1', {}, false],
    ['cluster.yml --limit=e1', { clusterGroup: true }, false],
    [`cluster.yml --limit=e1 ${ASSERTS_OFF}`, {}, false],
    [`cluster.yml --limit=e1 ${ASSERTS_OFF}`, { tag: 'v2.28.1' }, true],
    ['reset.yml --limit=e1', {}, true],
    ['reset.yml --limit=e1 --skip-tags=resolvconf', {}, false],
    ['playbooks/facts.yml --limit=etcd', {}, false],
    ['playbooks/facts.yml --limit=etcd', { vars: { kube_network_plugin: 'flannel' } }, true],
  ])('%s with %j fails: %s', (command, cluster, fails) => {
    const found = stepsAtFault([playbook(command)], { ...dedicated, ...cluster });
    expect(found).toEqual(fails ? ['own:1'] : []);
  });

  test('the planner takes the control planes in', () => {
    const limitsOf = (cluster) => {
      const plan = planFor([replace('e1', 'e4')], { ...dedicated, tag: 'v2.31.0', ...cluster });
      expect(findingsOf(plan, 'kubespray-assert')).toEqual([]);
      const parts = plan.steps.filter(({ task }) => task === 'prepare' || task === 'download-etcd');
      return parts.map(({ argv }) => argv.find((word) => word.startsWith('--limit=')));
    };
    expect(limitsOf({})).toEqual([
      '--limit=e4,kube_control_plane',
      '--limit=etcd,kube_control_plane',
    ]);
    expect(limitsOf({ clusterGroup: true })).toEqual(['--limit=e4', '--limit=etcd']);
  });
});
