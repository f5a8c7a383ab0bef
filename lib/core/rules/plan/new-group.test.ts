import { expect, test } from 'vitest';
import { buildPlan } from '@/lib/core/plan';
import { saidBy } from '@/test/evidence';
import { clusterFiles, planFor, requestFor } from '@/test/plans';

const files = clusterFiles();
files['hosts.ini'] +=
  '\n[gpu]\ngpu01 ip=203.0.113.1\ngpu02 ip=203.0.113.2\n\n[kube_node:children]\ngpu\n';
files['group_vars/gpu.yml'] = 'node_taints: ["gpu=true:NoSchedule"]\n';
files['host_vars/gpu02.yml'] = 'node_labels: { model: big }\nserial_number: 7\n';
const adding = (more) => [{ add: { host: 'gpu03', vars: { ip: '203.0.113.3' }, ...more } }];
const said = (more) => saidBy('new-group', planFor(adding(more), { files }));

test('a newcomer named like a group’s hosts, and left out of it', () => {
  expect(said({ roles: ['worker'] })).toEqual([
    expect.stringContaining('gpu03 is named like every host of gpu'),
  ]);
  expect(said({ roles: ['worker'], groups: ['gpu'] })).toEqual([]);
  expect(said({ host: 'w4', roles: ['worker'] })).toEqual([]);
});

test('a mistyped group', () => {
  expect(said({ roles: ['worker'], groups: ['gpus'] })[0]).toContain(
    'the group gpus, which the inventory does not have',
  );
});

test('`like` takes roles, groups, labels and taints, and they are checked after the join', () => {
  const { plan, finalInventory } = buildPlan(
    requestFor({ operations: adding({ like: 'gpu02' }) }, { files }),
  );
  expect(plan.findings).toEqual([]);
  expect(finalInventory.members.get('gpu')).toContain('gpu03');
  expect(JSON.stringify(finalInventory.source.files)).not.toMatch(/serial_number[^]*serial_number/);
  const checks = plan.steps.filter(({ task }) => task.startsWith('check-'));
  expect(checks[0].command).toContain('--selector=model=big');
  expect(checks[1].expectation.includes).toContain('gpu03/gpu:NoSchedule=true');
});

test.each([
  [{}, 'give its roles'],
  [{ like: 'gpu09' }, 'gpu09 is not a cluster host'],
])('%j is refused', (more, cause) => {
  expect(() => said(more)).toThrow(cause);
});
