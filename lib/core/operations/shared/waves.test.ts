import { expect, test } from 'vitest';
import { foldWaves } from '@/lib/core/model';
import * as given from '@/test/evidence';
import {
  blockingRules,
  clusterFiles,
  CONTROL_PLANES,
  findingsOf,
  planFor,
  remove,
  replace,
} from '@/test/plans';

const workersUpTo = (count) => Array.from({ length: count }, (_, index) => `w${index + 1}`);
const SIX = workersUpTo(6);
const reboot = (hosts = 'kube_node') => ({ maintain: { hosts, reboot: true } });

const wavesOf = (plan) => [
  ...new Map(
    plan.steps.filter(({ wave }) => wave).map(({ wave }) => [wave.number, wave.hosts.join(' ')]),
  ).values(),
];

function withGroups(groups, workers = SIX, more = {}) {
  const files = clusterFiles({ workers, ...more });
  for (const [name, hosts] of Object.entries(groups))
    files['hosts.ini'] += `\n[${name}]\n${hosts.join('\n')}\n`;
  return { files };
}

function seen(change, objects, nodeOptions = {}) {
  const outputs = [
    ...given.HEALTHY_ETCD,
    given.nodes(nodeOptions, [...CONTROL_PLANES, ...SIX]),
    given.workloads(...objects),
  ];
  return given.planWith(change, outputs, { workers: SIX });
}

const tied = (name, node, options) => [
  given.pod(name, node, { ...given.mounts(`data-${name}`), ...options }),
  given.localVolume(`data-${name}`, node),
];

test.each([
  [{}, ['w1', 'w2', 'w3', 'w4', 'w5', 'w6']],
  [{ size: 3 }, ['w1', 'w2 w3 w4', 'w5 w6']],
  [{ size: '34%' }, ['w1', 'w2 w3', 'w4 w5', 'w6']],
  [{ size: 5, apart: ['ceph'] }, ['w1', 'w2 w5 w6', 'w3', 'w4']],
])('one host goes first, and then as many as %j allows', (waves, expected) => {
  const plan = planFor({ operations: [reboot()], waves }, withGroups({ ceph: ['w2', 'w3', 'w4'] }));
  expect(wavesOf(plan)).toEqual(expected);
  expect(blockingRules(plan)).toEqual([]);
});

test('a wave keeps to one rack, and a host with none goes alone', () => {
  const rack = (name) => ({ rack: name });
  const hostVars = { w1: rack('a'), w2: rack('b'), w3: rack('a'), w4: rack('b'), w5: rack('a') };
  const plan = planFor(
    { operations: [reboot()], waves: { size: 6, by: 'rack' } },
    { workers: SIX, hostVars },
  );
  expect(wavesOf(plan)).toEqual(['w1', 'w3 w5', 'w2 w4', 'w6']);
});

test('`by` may be a label of the Nodes', () => {
  const zones = Object.fromEntries(
    SIX.map((host, index) => [host, { labels: { zone: `z${index % 2}` } }]),
  );
  const plan = seen({ operations: [reboot()], waves: { size: 6, by: 'zone' } }, [], zones);
  expect(wavesOf(plan)).toEqual(['w1', 'w3 w5', 'w2 w4 w6']);
});

test.each([
  [{ by: 'rakc' }, 'has no variable or Node label rakc'],
  [{ apart: ['cehp'] }, 'has no group cehp'],
  [{ gate: { run: 'true', on: 'cp9' } }, 'has no host cp9'],
  [{ size: 0 }, 'a number of hosts'],
])('%j is refused', (waves, cause) => {
  expect(() => planFor({ operations: [reboot()], waves })).toThrow(cause);
});

test('control planes go one at a time, whatever is asked', () => {
  const plan = planFor({ operations: [reboot('all')], waves: { size: '100%' } });
  expect(wavesOf(plan)).toEqual(['cp1', 'cp2', 'cp3', 'w1', 'w2 w3']);
  expect(blockingRules(plan)).toEqual([]);
});

test.each([
  ['a reboot', [reboot()]],
  ['a removal', SIX.slice(0, 4).map(remove)],
  ['a rebuild', SIX.map((host) => replace(host, host))],
  ['an upgrade', [{ upgrade: { kubeVersion: '1.34.3' } }]],
])('in %s, hosts with local volumes of one workload never share a wave', (_, operations) => {
  const plan = seen(
    { operations, waves: { size: 4 } },
    ['w2', 'w3', 'w4'].flatMap((node, index) => tied(`osd-${index}`, node)),
  );
  expect(wavesOf(plan).filter((wave) => wave.match(/w[234]/g)?.length > 1)).toEqual([]);
  expect(findingsOf(plan, 'disruption')).toEqual([]);
});

test('a wave takes no more pods of a budget than it allows', () => {
  const pods = ['w2', 'w3', 'w4'].map((node) => given.pod(`db-${node}`, node));
  const plan = seen({ operations: [reboot()], waves: { size: 5 } }, [
    ...pods,
    given.budget('db', 2),
  ]);
  expect(wavesOf(plan)).toEqual(['w1', 'w2 w3 w5 w6', 'w4']);
});

test('a wave leaves room for the pods that it evicts', () => {
  const pods = SIX.map((node) => given.pod(`web-${node}`, node, { requests: { cpu: '2' } }));
  const plan = seen({ operations: [reboot()], waves: { size: 5 } }, pods);
  expect(wavesOf(plan)).toEqual(['w1', 'w2 w3 w4', 'w5 w6']);
  expect(plan.verdict).toBe('ready');
  expect(plan.drainForecast.nodes.find(({ host }) => host === 'w3').outWith).toBe('w2 and w4');
});

test('a pod that is tied to a host which comes back just waits', () => {
  const pinned = given.pod('agent', 'w2', { nodeSelector: { 'kubernetes.io/hostname': 'w2' } });
  expect(seen([reboot('w1,w2')], [...tied('db-0', 'w1'), pinned]).findings).toEqual([]);
});

test('a Node that was cordoned before stays so, and that is no finding', () => {
  const plan = seen([reboot('w1,w2')], [], { w2: { unschedulable: true } });
  const uncordoned = plan.steps.flatMap(({ actions = [] }) =>
    actions.filter(({ type }) => type === 'uncordon'),
  );
  expect(uncordoned.flatMap(({ hosts }) => hosts)).toEqual(['w1']);
  expect(plan.findings).toEqual([]);
});

test('200 workers read as one wave and a table, with one finding for the team’s command', () => {
  const operations = [
    { maintain: { hosts: 'kube_node', run: 'apt-get -y upgrade', reboot: true } },
  ];
  const plan = planFor({ operations, waves: { size: 4 } }, { workers: workersUpTo(200) });
  const folded = foldWaves(plan.steps);
  expect(folded.flatMap(({ steps }) => steps).length).toBeLessThan(15);
  expect(folded.flatMap(({ repeats }) => repeats)).toHaveLength(50);
  expect(findingsOf(plan, 'unknown-command')).toHaveLength(1);
});

test('a rebuild wave joins its hosts in one run, and is over before the next starts', () => {
  const plan = planFor(
    { operations: SIX.map((host) => replace(host, host)), waves: { size: 3 } },
    { workers: SIX },
  );
  const joins = plan.steps
    .filter(({ joins }) => joins)
    .map(({ joins, wave }) => [joins.worker, wave.hosts]);
  expect(joins.map(([joined]) => joined.join(' '))).toEqual(['w1', 'w2 w3 w4', 'w5 w6']);
  for (const [joined, ofWave] of joins) expect(joined).toEqual(ofWave);
});
