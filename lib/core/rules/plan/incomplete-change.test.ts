import { expect, test } from 'vitest';
import { add, CONTROL_PLANES, findingsOf, hosts, planFor, playbook } from '@/test/plans';

const found = (change) => findingsOf(planFor(change), 'incomplete-change');

test('deleting the step that joins a host is blocked', () => {
  const operations = [add('w4')];
  const steps = ['list:w4', 'facts'].map((id) => ({ generated: id }));
  expect(found({ operations, steps })).toMatchObject([{ severity: 'block', hosts: ['w4'] }]);
});

test('a removed host that stays in the inventory would be installed again', () => {
  const [finding] = found({ steps: [playbook('remove-node.yml -e node=w3')] });
  expect(finding).toMatchObject({
    severity: 'acknowledge',
    message: expect.stringContaining('stays in kube_node'),
  });
});

test('new members that the API servers never hear of are pointed out', () => {
  const steps = [hosts({ etcd: [...CONTROL_PLANES, 'e1', 'e2'] }), playbook('cluster.yml')];
  expect(found({ steps })[0].message).toContain('e1 and e2 are missing from --etcd-servers');
});
