import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { ALL_HOSTS, checkWith, nodes, outcomeOf, planWith, saidBy } from '@/test/evidence';
import { add, CONTROL_PLANES, playbookRuns, remove, replace } from '@/test/plans';

const RULE = 'node-drift';
const said = (change, ...outputs) => saidBy(RULE, planWith(change, outputs));

test('it passes only on a whole list', () => {
  expect(outcomeOf(checkWith([nodes()]), RULE)).toBe('passed');
  expect(outcomeOf(checkWith([nodes({}, ['w1'])]), RULE)).toBe('not-applicable');
});

test.each([
  [nodes({}, ALL_HOSTS.slice(0, -1)), 'w3 is in the inventory and not in the list'],
  [nodes({}, [...ALL_HOSTS, 'w9']), 'The Node w9 (198.51.100.9) matches no host'],
  [nodes({ w1: { name: 'worker-1' } }), 'The Node of w1 is named worker-1'],
  [nodes({ w1: { address: '198.51.100.99' } }), 'the inventory puts w1 at 198.51.100.1'],
  [nodes({ w1: { ready: 'False' } }), 'w1 is NotReady, and this plan takes the machine to be up'],
  [nodes({ w1: { ready: 'Unknown' } }), 'w1 is NotReady with a kubelet that has stopped reporting'],
])('a difference needs a reason (%#)', (output, words) => {
  for (const change of [[add('w4')], [replace('cp3', 'cp4')]]) {
    expect(said(change, output)).toEqual([expect.stringContaining(words)]);
  }
});

test('many of one kind are one finding', () => {
  const output = nodes({}, [...ALL_HOSTS, 'w5', 'w6', 'w7', 'w8']);
  expect(said([add('w4')], output)).toEqual([expect.stringContaining('goes for w6, w7 and w8')]);
});

test('a silent Node is removed without logging in, and needs no reason once it is called down', () => {
  const silent = nodes({ w3: { ready: 'Unknown' } });
  expect(playbookRuns(planWith([remove('w3')], [silent]))[0]).toContain('"reset_nodes":false');
  expect(said({ operations: [remove('w3')], unreachable: ['w3'] }, silent)).toEqual([]);
});

test('a leaving host that is called down and was seen Ready is queried', () => {
  expect(said({ operations: [remove('w3')], unreachable: ['w3'] }, nodes())).toEqual([
    'acknowledge: w3 is listed as unreachable, but was seen Ready.',
  ]);
});

test('ConfigMaps that name a leaving host need a step that repoints them', () => {
  const naming = (address) =>
    given.listJson([given.clusterInfo(address), given.kubeadmConfig(address, CONTROL_PLANES)]);
  expect(said([replace('cp1', 'cp4')], naming('192.0.2.11'))).toEqual([]);
  expect(said([replace('cp3', 'cp4')], naming('192.0.2.11'))).toEqual([]);
  // kubeadm-config is uploaded afresh whenever a control plane leaves.
  expect(said([replace('cp3', 'cp4')], naming('192.0.2.13'))).toEqual([
    expect.stringContaining('cluster-info ConfigMap sends joining hosts to cp3'),
  ]);
});

test('a short etcd list in kubeadm-config is no concern of a plan that writes it everywhere again', () => {
  const short = given.listJson([given.kubeadmConfig('192.0.2.11', CONTROL_PLANES.slice(0, 2))]);
  expect(said([replace('cp3', 'cp4')], short)).toEqual([]);
  expect(said([add('cp4', ['control-plane'])], short)).toEqual([
    expect.stringContaining('an etcd list that lacks cp3'),
  ]);
});
