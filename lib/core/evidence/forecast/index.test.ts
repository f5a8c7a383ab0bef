import { describe, expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { budget, localVolume, mounts, nodes, planWith, pod, workloads } from '@/test/evidence';
import { remove } from '@/test/plans';
import { buildPlan } from '../../plan';

function forecast(objects, { odd, leaving = ['w3'], unreachable } = {}) {
  const change = { operations: leaving.map(remove), unreachable };
  return planWith(change, [nodes(odd), workloads(...objects)]).drainForecast;
}
const ofW3 = (objects, options) => forecast(objects, options).nodes[0];
const stalled = (objects, options) => ofW3(objects, options).stalls.flatMap(({ pods }) => pods);

test('it says what moves, what ends with the node, and what must detach', () => {
  const result = forecast([
    pod('web', 'w3'),
    pod('agent', 'w3', { owner: 'DaemonSet' }),
    pod('proxy', 'w3', { owner: 'Node' }),
    pod('done', 'w3', { owner: null, phase: 'Succeeded' }),
    pod('elsewhere', 'w1'),
    given.attachment('pv-a', 'w3'),
  ]);
  expect(result.nodes).toEqual([
    {
      ...{ host: 'w3', node: 'w3', drained: true, moves: [{ pod: 'shop/web', to: 'w1' }] },
      ...{ staying: 2, stalls: [], losses: [], unplaced: [], attached: ['pv-a'] },
    },
  ]);
  expect(result.unseen).toEqual([]);
  expect(result.notModelled.join()).toContain('anti-affinity');
});

test('a list that may have been filtered leaves its kinds unseen', () => {
  const { drainForecast } = planWith([remove('w3')], [given.listJson([pod('a', 'w3')])]);
  expect(drainForecast.unseen).toEqual(['nodes', 'pods', 'budgets', 'volumes']);
  expect(drainForecast.nodes[0].moves).toEqual([{ pod: 'shop/a', to: null }]);
});

describe('budgets', () => {
  const db = pod('db', 'w3', { labels: { app: 'db', tier: 'data' } });
  const where = (key, operator, values) => ({ matchExpressions: [{ key, operator, values }] });

  test.each([
    [{ matchLabels: { app: 'db', tier: 'data' } }, true],
    [{ matchLabels: { app: 'db', tier: 'web' } }, false],
    [where('app', 'In', ['web', 'db']), true],
    [where('app', 'NotIn', ['db']), false],
    [where('zone', 'NotIn', ['a']), true],
    [where('tier', 'Exists'), true],
    [where('constructor', 'Exists'), false],
    [where('tier', 'DoesNotExist'), false],
    [{ matchLabels: { app: 'db' }, ...where('tier', 'In', ['web']) }, false],
    [{}, true],
    [null, false],
  ])('the selector %j covers the pod: %s', (selector, covers) => {
    expect(stalled([db, budget('b', 0, { selector })])).toEqual(covers ? ['shop/db'] : []);
  });

  test.each([
    ['in another namespace', [db, budget('b', 0, { namespace: 'other' })]],
    ['over a DaemonSet pod', [pod('a', 'w3', { owner: 'DaemonSet' }), budget('b', 0)]],
    ['over a pending pod', [pod('a', 'w3', { phase: 'Pending' }), budget('b', 0)]],
    ['that lets pods go one by one', [db, pod('db-1', 'w3'), budget('b', 1)]],
  ])('one %s stalls nothing', (_, objects) => {
    expect(stalled(objects)).toEqual([]);
  });

  test('an allowance is used up by a pod that cannot start again', () => {
    const objects = [db, pod('db-1', 'w3', mounts('a')), localVolume('a', 'w3'), budget('b', 1)];
    expect(stalled(objects)).toEqual(['shop/db']);
  });

  test('a host that is down is not drained', () => {
    expect(stalled([db, budget('b', 0)], { unreachable: ['w3'] })).toEqual([]);
  });
});

describe('a pod that is Terminating', () => {
  const due = (minutesAgo, options) =>
    pod('a', 'w3', { metadata: { deletionTimestamp: given.ago(minutesAgo) }, ...options });

  test.each([
    ['long past its time', due(90), ['shop/a']],
    ['with its containers ended', due(90, { phase: 'Failed' }), ['shop/a']],
    ['within its grace period', due(-1), undefined],
    ['of a DaemonSet', due(90, { owner: 'DaemonSet' }), undefined],
  ])('%s is stuck: %#', (_, object, stuck) => {
    expect(ofW3([object]).stuck).toEqual(stuck);
  });

  test('holds up only the drain of its own Node, if there is one', () => {
    expect(forecast([due(90)], { leaving: ['w2'] }).nodes[0].stuck).toBeUndefined();
    expect(ofW3([due(90)], { unreachable: ['w3'] }).stuck).toBeUndefined();
  });

  test('is taken for stuck in evidence that was stored without its time', () => {
    const request = given.requestWith([remove('w3')], [workloads(due(-1))]);
    delete request.evidence.find(({ kind }) => kind === 'pods').items[0].dueAt;
    expect(buildPlan(request).plan.drainForecast.nodes[0].stuck).toEqual(['shop/a']);
  });
});

describe('a Released volume', () => {
  const db = pod('db', 'w3', mounts('data'));
  const old = (volume, phase) => ({ ...volume, metadata: { name: 'pv-old' }, status: { phase } });
  const onNetwork = given.volume('data', { nfs: {} });

  test('does not tie its old claim’s pod to the Node', () => {
    const result = ofW3([db, onNetwork, old(localVolume('data', 'w3'), 'Released')]);
    expect(result).toMatchObject({ losses: [], unplaced: [], moves: [{ pod: 'shop/db' }] });
  });

  test.each(['Released', undefined])('does not hide the claim’s new volume (phase %s)', (phase) => {
    const result = ofW3([db, localVolume('data', 'w3'), old(onNetwork, phase)]);
    expect(result.unplaced).toMatchObject([{ pod: 'shop/db', pinned: true }]);
  });
});

describe('losses', () => {
  const lost = (objects, options) => ofW3(objects, options).losses.map(({ type }) => type);
  const using = (source) => pod('a', 'w3', { volumes: [{ name: 'v', ...source }] });
  const tiedTo = (key, value) => ({
    csi: { driver: 'csi.example.com' },
    nodeAffinity: {
      required: {
        nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }],
      },
    },
  });
  const odd = {
    w3: { labels: { 'topology.kubernetes.io/zone': 'c', 'lvm.example.com/node': 'w3' } },
  };

  test.each([
    ['a bare pod', [pod('a', 'w3', { owner: null })], ['bare-pod']],
    ['a local volume that no pod mounts', [localVolume('a', 'w3')], ['local-volume']],
    ['a local volume elsewhere', [localVolume('a', 'w1')], []],
    [
      'a driver’s disk on the node',
      [given.volume('a', tiedTo('lvm.example.com/node', 'w3'))],
      ['local-volume'],
    ],
    ['a disk of the zone', [given.volume('a', tiedTo('topology.kubernetes.io/zone', 'c'))], []],
    ['a network volume', [pod('a', 'w3', mounts('a')), given.volume('a', { nfs: {} })], []],
    [
      'a hostPath volume',
      [pod('a', 'w3', mounts('a')), given.volume('a', { hostPath: {} })],
      ['local-volume'],
    ],
    ['data in a hostPath', [using({ hostPath: { path: '/srv/data' } })], ['host-path']],
    ['the host’s logs', [using({ hostPath: { path: '/var/log/pods' } })], []],
    ['an emptyDir', [using({ emptyDir: {} })], ['empty-dir']],
    ['an emptyDir in memory', [using({ emptyDir: { medium: 'Memory' } })], []],
  ])('%s', (_, objects, types) => {
    expect(lost(objects, { odd })).toEqual(types);
  });
});

describe('room', () => {
  const cpu = (amount) => ({ requests: { cpu: amount } });
  const targets = (objects, options) => ofW3(objects, options).moves.map(({ to }) => to);
  const gpuTaint = { taints: [{ key: 'gpu', value: 'yes', effect: 'NoSchedule' }] };

  test('is what the pods already there leave free, on one node', () => {
    const objects = [
      pod('x', 'w1', cpu('2')),
      pod('y', 'w2', cpu('2')),
      pod('big', 'w3', cpu('3')),
    ];
    expect(ofW3(objects).unplaced).toEqual([
      {
        pod: 'shop/big',
        reason:
          'it requests 3000m CPU, and the most that is free on the 2 Nodes that it may run on is 2000m CPU',
      },
    ]);
  });

  test('is not taken by finished pods, and an exact fit fits', () => {
    const done = pod('x', 'w1', { ...cpu('4'), phase: 'Succeeded' });
    expect(targets([done, pod('a', 'w3', cpu('4'))])).toEqual(['w1']);
  });

  test('is shared among all that leave', () => {
    const objects = [pod('a', 'w2', cpu('3')), pod('b', 'w3', cpu('3'))];
    const { nodes } = forecast(objects, { leaving: ['w2', 'w3'] });
    expect(nodes.flatMap(({ unplaced }) => unplaced)).toHaveLength(1);
  });

  test.each([
    ['cordoned', { unschedulable: true }],
    ['NotReady', { ready: 'False' }],
    ['tainted', gpuTaint],
    ['full of pods', { allocatable: { pods: '0' } }],
    ['short of memory', { allocatable: { memory: '64Mi' } }],
  ])('is not found on a node that is %s', (_, w1) => {
    expect(targets([pod('a', 'w3')], { odd: { w1 } })).toEqual(['w2']);
  });

  test.each([
    [{ key: 'gpu', value: 'yes' }, 'w1'],
    [{ key: 'gpu', operator: 'Exists', effect: 'NoSchedule' }, 'w1'],
    [{ key: 'gpu', value: 'no' }, 'w2'],
    [{ key: 'gpu', operator: 'Exists', effect: 'NoExecute' }, 'w2'],
    [{ operator: 'Exists' }, 'cp1'],
  ])('the toleration %j leads to %s', (toleration, target) => {
    const objects = [pod('a', 'w3', { tolerations: [toleration] })];
    expect(targets(objects, { odd: { w1: gpuTaint } })).toEqual([target]);
  });

  test('follows node selectors, node affinity and extended resources', () => {
    const odd = { w2: { labels: { disk: 'ssd' }, allocatable: { 'example.com/gpu': '1' } } };
    const nodeAffinity = { requiredDuringSchedulingIgnoredDuringExecution: given.onNodes('w2') };
    const objects = [
      pod('a', 'w3', { nodeSelector: { disk: 'ssd' } }),
      pod('b', 'w3', { affinity: { nodeAffinity } }),
      pod('c', 'w3', { requests: { 'example.com/gpu': '1' } }),
      pod('d', 'w3', { nodeSelector: { disk: 'tape' } }),
    ];
    expect(targets(objects, { odd })).toEqual(['w2', 'w2', 'w2']);
    expect(ofW3(objects, { odd }).unplaced).toMatchObject([{ pod: 'shop/d' }]);
  });

  test('goes first to the pod that has no other choice', () => {
    const picky = pod('b', 'w3', { ...cpu('3'), nodeSelector: { 'kubernetes.io/hostname': 'w1' } });
    expect(targets([pod('a', 'w3', cpu('4')), picky])).toEqual(['w2', 'w1']);
  });
});
