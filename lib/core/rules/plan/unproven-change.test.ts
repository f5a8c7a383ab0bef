import { expect, test } from 'vitest';
import { finding, foundIn, joinControlPlane, joinWorker, removeWorker } from '@/test/own-steps';
import { add, findingsOf, planFor, remove, replace } from '@/test/plans';

const NODES = { run: 'kubectl get nodes' };
const MEMBERS = { run: 'etcdctl.sh member list -w table', on: 'cp1' };
const unproven = (...steps) => foundIn('unproven-change', steps);

test.each([
  ['a join', [add('w4')]],
  ['a removal', [remove('w3')]],
  ['a replacement', [replace('cp1', 'cp4')]],
])('%s with its checks and snapshot deleted needs acknowledging', (_, operations) => {
  const whole = planFor(operations);
  expect(findingsOf(whole, 'unproven-change')).toEqual([]);

  const steps = whole.steps
    .filter(({ kind, actions }) => kind !== 'check' && actions?.[0]?.type !== 'snapshot')
    .map(({ id }) => ({ generated: id }));
  const bare = planFor({ operations, steps });
  expect(bare.verdict).toBe('needs-acknowledgement');
  const hosts = findingsOf(bare, 'unproven-change').flatMap(({ hosts }) => hosts);
  expect(new Set(hosts)).toEqual(new Set([...whole.hosts.joining, ...whole.hosts.leaving]));
  expect(bare.steps.flatMap(({ verifies = [] }) => verifies)).toEqual([]);
});

test('a later list of the Nodes proves a join, and is told what to expect', () => {
  const plan = planFor({ steps: [...joinWorker(), NODES] });
  expect(plan.verdict).toBe('ready');
  expect(plan.steps.at(-1)).toMatchObject({
    expectation: { type: 'nodes', ready: ['w4'] },
    verifies: [{ host: 'w4', what: 'node', is: 'up' }],
  });
});

test.each([
  'kubectl get nodes | grep -v w3',
  'kubectl get nodes w1',
  'kubectl get nodes -l role=web',
  'kubectl get nodes > /dev/null',
  'kubectl get pods',
  'echo "$(kubectl get nodes)" | head -1',
])('%s proves no removal', (run) => {
  expect(unproven(...removeWorker(), { run })).toMatchObject([
    finding('acknowledge', 'removes w3'),
  ]);
});

test('a check that comes first proves nothing', () => {
  expect(unproven(NODES, ...removeWorker())).toHaveLength(1);
  expect(unproven(...removeWorker(), NODES)).toEqual([]);
});

test('a member needs the list of its own etcd cluster', () => {
  const events = { ...MEMBERS, run: `${MEMBERS.run} --endpoints=https://127.0.0.1:2383` };
  expect(unproven(...joinControlPlane(), NODES, events)).toMatchObject([
    { hosts: ['cp4'], fix: expect.stringContaining('etcdctl member list') },
  ]);
  expect(unproven(...joinControlPlane(), NODES, MEMBERS)).toEqual([]);
});
