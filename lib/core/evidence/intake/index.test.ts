import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { alarms, health, memberList, nodes, nodeTable, pod, status } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';
import { admitEvidence } from './index';

const OURS = given.CLUSTER_ID.toString(16);
const theirs = (text) =>
  text
    .replaceAll('192.0.2.', '203.0.113.')
    .replaceAll('198.51.100.', '203.0.113.10')
    .replaceAll(String(given.CLUSTER_ID), '2748');
const everyHost = (vars) => ({
  hostVars: Object.fromEntries(given.ALL_HOSTS.map((host) => [host, vars])),
});
const NO_ADDRESSES = everyHost({ ip: undefined, ansible_host: undefined });

function admit(text, { earlier = [], cluster = {}, known = {} } = {}) {
  const request = given.requestWith({ steps: [{ manual: 'Nothing' }] }, earlier, cluster);
  return admitEvidence(request, given.read(text).observations, known);
}

test.each([
  ['a member list', theirs(memberList())],
  ['a table of members', theirs(memberList(CONTROL_PLANES, { format: 'table' }))],
  ['health', theirs(health())],
  ['status', theirs(status())],
  ['Nodes of other names', nodeTable(given.nodeObjects({}, ['cp7', 'w7']))],
  ['Nodes of the same names, all elsewhere', theirs(nodes())],
  ['pods', given.workloads(pod('a', 'w7'))],
  ['the Nodes of another kubeconfig, beside true members', memberList() + theirs(nodes())],
])('%s of another cluster: refused, first or later', (_, text) => {
  for (const earlier of [[], given.HEALTHY]) {
    expect(() => admit(text, { earlier })).toThrow(/another cluster: no host of the inventory/);
  }
});

describe('is admitted:', () => {
  const withStray = [memberList([...CONTROL_PLANES, 'cp9']), nodes({}, [...given.ALL_HOSTS, 'w9'])];

  test.each([
    ['a list with one host left', memberList(['cp3', 'cp8', 'cp9'])],
    ['a stray member that was listed', health(['cp9'], { down: ['cp9'] })],
    ['a stray Node that was listed', nodes({}, ['w9'])],
    ['its pods', given.listJson([pod('a', 'w9')])],
    ['a Node that has moved', nodes({ w1: { address: '203.0.113.1' } }, ['w1'])],
    ['endpoints by name', health().replace(/192\.0\.2\.1(\d)/g, 'CP$1.example.com')],
    ['a loopback endpoint', '127.0.0.1:2379 is unhealthy: no leader'],
    ['a failure', 'Error: context deadline exceeded'],
  ])('%s', (_, text) => {
    expect(admit(text, { earlier: withStray }).disproved.size).toBe(0);
  });
});

test('without addresses in the inventory, an ID is kept once the Nodes vouch for it', () => {
  const cluster = NO_ADDRESSES;
  expect(admit(memberList(), { cluster }).ids).toEqual({});
  expect(admit(memberList() + nodes(), { cluster }).ids).toEqual({ main: OURS });
  expect(() => admit(theirs(memberList()), { cluster, earlier: [nodes()] })).toThrow('no host');
});

test('the Nodes vouch too where SSH goes to other addresses', () => {
  const cluster = everyHost({ ip: undefined, ansible_host: '203.0.113.99' });
  expect(admit(memberList() + nodes(), { cluster }).ids).toEqual({ main: OURS });
});

test.each([
  ['an alarm list', theirs(alarms()), {}],
  ['a loopback status', theirs(status(['cp1']).replace('192.0.2.11', '127.0.0.1')), {}],
  ['a member list that an older release stored', theirs(memberList()), { main: 'abc' }],
])('%s that names no host gives way to output that does', (_, text, known) => {
  const { ids, disproved } = admit(memberList(), { earlier: [text], known });
  expect([ids, disproved.size]).toEqual([{ main: OURS }, 1]);
});

test('a proven ID gives way to nothing, even when its output has been dropped', () => {
  const restored = memberList(CONTROL_PLANES, { clusterId: 0xabcn });
  expect(() => admit(restored, { earlier: [memberList()] })).toThrow('has the ID abc');
  expect(() => admit(restored, { known: { main: OURS } })).toThrow('has the ID abc');
});
