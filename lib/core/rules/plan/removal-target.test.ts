import { expect, test } from 'vitest';
import { blockingRules, findingsOf, hosts, planFor, playbook, remove } from '@/test/plans';

const found = (steps, cluster) => findingsOf(planFor({ steps }, cluster), 'removal-target');

test.each([
  ['remove-node.yml', 'without node'],
  ['remove-node.yml -e nodes=w3', 'without node'],
  ['remove-node.yml -e node=w9', 'not a cluster host'],
  ['remove-node.yml -e node=kube_node', 'a group or a pattern'],
  ["remove-node.yml -e 'node=w*'", 'a group or a pattern'],
  ['remove-node.yml -e node=cp1', 'stands first in kube_control_plane and etcd'],
  ['remove-node.yml -e node=cp2,cp3', '2 etcd members'],
  ['remove-node.yml -e node=w3 --limit=w2', 'its --limit leaves out'],
  ['reset.yml', 'destroys the whole cluster'],
  ['reset.yml --limit=all', 'destroys the whole cluster'],
])('%s is blocked', (args, reason) => {
  expect(found([playbook(args)])[0]).toMatchObject({
    severity: 'block',
    message: expect.stringContaining(reason),
  });
});

test('on v2.27 a missing node is said to wipe every worker', () => {
  expect(found([playbook('remove-node.yml')], { tag: 'v2.27.1' })[0].message).toContain(
    'wipes every worker',
  );
});

test('a host dropped from the inventory too early is named as such', () => {
  const steps = [hosts({ workers: ['w1', 'w2'] }), playbook('remove-node.yml -e node=w3')];
  expect(found(steps)[0].message).toContain('already been dropped');
});

test('an address in place of a name gets the name', () => {
  expect(found([playbook('remove-node.yml -e node=198.51.100.3')])[0].fix).toContain(': w3.');
});

test('a dead etcd host cannot be looked up on v2.30 without its peer URL', () => {
  const steps = [
    playbook(
      `remove-node.yml -e '{"node":"cp3","reset_nodes":false,"allow_ungraceful_removal":true}'`,
    ),
  ];
  expect(blockingRules(planFor({ steps, unreachable: ['cp3'] }))).toContain('removal-target');
  expect(blockingRules(planFor({ steps, unreachable: ['cp3'] }, { tag: 'v2.27.1' }))).not.toContain(
    'removal-target',
  );
});

test('a remove operation on an unknown host is blocked', () => {
  expect(blockingRules(planFor([remove('w9')]))).toEqual(['removal-target']);
});

test.each([
  [[{ run: 'kubectl drain w9' }]],
  [[playbook('remove-node.yml -e node=w3'), { run: 'kubectl drain w3' }]],
])('draining a Node that is not there is pointed out: %j', (steps) => {
  expect(found(steps)).toMatchObject([{ severity: 'acknowledge' }]);
});
