import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { ALL_HOSTS, checkWith, health, memberList, nodes, planWith } from '@/test/evidence';
import { blockingRules, CONTROL_PLANES } from '@/test/plans';

const WITH_STRAY = [...CONTROL_PLANES, 'cp9'];
const without = (host) =>
  nodes(
    {},
    ALL_HOSTS.filter((one) => one !== host),
  );
const soundEtcd = given.HEALTHY_ETCD;
const staleServers = given.listJson([
  given.apiServerPod('cp1', CONTROL_PLANES),
  given.apiServerPod('cp2', ['cp1', 'cp2', 'cp9']),
  given.apiServerPod('cp3', CONTROL_PLANES),
]);

const driftIn = (outputs) => checkWith(outputs).live.drift;

test('a sound cluster has no drift', () => {
  expect(driftIn(given.HEALTHY)).toEqual([]);
});

test.each([
  [
    'forgotten-member',
    [memberList(WITH_STRAY), health(WITH_STRAY, { down: ['cp9'] }), nodes()],
    `member remove ${given.hexId('cp9')}`,
  ],
  [
    'unjoined-member',
    [memberList(['cp1', 'cp2']), health(['cp1', 'cp2']), without('cp3')],
    'cluster.yml',
  ],
  [
    'unstarted-member',
    [memberList(CONTROL_PLANES, { unstarted: ['cp3'] }), health(['cp1', 'cp2']), nodes()],
    'cluster.yml',
  ],
  ['unjoined-node', [...soundEtcd, without('w3')], 'scale.yml --limit=w3'],
  [
    'forgotten-node',
    [...soundEtcd, nodes({ w9: { ready: 'Unknown' } }, [...ALL_HOSTS, 'w9'])],
    'delete node/w9',
  ],
  [
    'node-name',
    [...soundEtcd, nodes({ w1: { name: 'worker-1' } })],
    'kube_override_hostname=worker-1',
  ],
  ['etcd-servers', [...soundEtcd, nodes(), staleServers], '--etcd-servers='],
])('the fix for %s is a plan that nothing blocks', (type, outputs, words) => {
  const { change } = driftIn(outputs).find((drift) => drift.type === type);
  const plan = planWith(change, outputs);
  expect(blockingRules(plan)).toEqual([]);
  expect(given.saidBy('unknown-command', plan)).toEqual([]);
  expect(given.saidBy('unproven-change', plan)).toEqual([]);
  expect(plan.steps.map(({ command, patch }) => command ?? patch).join('\n')).toContain(words);
});

test.each([
  ['a Ready Node', [nodes({}, [...ALL_HOSTS, 'w9'])]],
  [
    'a living member that may be a missing host',
    [memberList(['cp1', 'cp2', 'cp9']), health(['cp1', 'cp2', 'cp9'])],
  ],
  [
    'a member of a cluster with no quorum',
    [memberList(WITH_STRAY), health(WITH_STRAY, { down: ['cp3', 'cp9'] })],
  ],
])('no change is offered that removes %s', (_, outputs) => {
  const drift = driftIn(outputs);
  expect(drift).not.toEqual([]);
  expect(drift.flatMap(({ change }) => change ?? [])).toEqual([]);
});
