import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { budget, planWith, pod } from '@/test/evidence';
import { remove } from '@/test/plans';
import { clusterOf, collect } from './support/kube-evidence';
import { openKubeLab } from './support/kube-lab';

const where = (key, operator, values) => ({ matchExpressions: [{ key, operator, values }] });
const SHORT = { status: { currentHealthy: 1 } };

/** Each case has a namespace of its own: one pod's options, and each budget's allowance and options. */
const CASES = {
  'allows-one': [{}, [1]],
  'allows-none': [{}, [0]],
  'other-label': [{ labels: { app: 'web' } }, [0]],
  'in-list': [{}, [0, { selector: where('app', 'In', ['web', 'db']) }]],
  'not-in-list': [{}, [0, { selector: where('app', 'NotIn', ['db']) }]],
  'not-in-absent-key': [{}, [0, { selector: where('tier', 'NotIn', ['x']) }]],
  exists: [{}, [0, { selector: where('app', 'Exists') }]],
  'does-not-exist': [{}, [0, { selector: where('app', 'DoesNotExist') }]],
  'empty-selector': [{}, [0, { selector: {} }]],
  'empty-selector-no-labels': [{ labels: {} }, [0, { selector: {} }]],
  'null-selector': [{}, [0, { selector: null }]],
  'two-budgets': [{}, [1], [1]],
  pending: [{ phase: 'Pending' }, [0]],
  finished: [{ phase: 'Succeeded' }, [0]],
  'unready-budget-met': [{ ready: false }, [0]],
  'unready-budget-short': [{ ready: false }, [0, SHORT]],
  'unready-always': [
    { ready: false },
    [0, { ...SHORT, unhealthyPodEvictionPolicy: 'AlwaysAllow' }],
  ],
  'ready-always': [{}, [0, { unhealthyPodEvictionPolicy: 'AlwaysAllow' }]],
  'status-behind': [{}, [1, { status: { observedGeneration: 0 } }]],
};

const BUDGETED = Object.entries(CASES).flatMap(([namespace, [options, ...budgets]]) => [
  pod('db', 'w3', { namespace, ...options }),
  ...budgets.map(([allowed, more], index) => budget(`b${index}`, allowed, { namespace, ...more })),
]);

const SECRET = 'hunter2';
const container = (name, more) => ({ name, image: 'registry.example.com/app', ...more });
const RELEASED = { ...given.localVolume('old', 'w3'), status: { phase: 'Released' } };
const OTHERS = [
  pod('bare', 'w3', { owner: null, volumes: [{ name: 'tmp', emptyDir: {} }] }),
  pod('agent', 'w3', { owner: 'DaemonSet' }),
  pod('store', 'w3', given.mounts('data')),
  pod('big', 'w3', {
    containers: [container('main', { env: [{ name: 'KEY', value: SECRET }], args: [SECRET] })],
    initContainers: [container('init', { resources: { requests: { cpu: '5' } } })],
    metadata: { annotations: { note: SECRET } },
  }),
  pod('picky', 'w3', {
    affinity: {
      nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: given.onNodes('cp2') },
    },
    tolerations: [{ operator: 'Exists' }],
  }),
  given.localVolume('data', 'w3'),
  RELEASED,
  pod('held', 'w2', { metadata: { finalizers: ['example.com/hold'] } }),
  given.attachment('pv-data', 'w3'),
  {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { namespace: 'shop', name: 's' },
    stringData: { SECRET },
  },
];

test('the forecast is what the real eviction API answers', async (context) => {
  const lab = await openKubeLab(context);
  await lab.api.create([...BUDGETED, ...OTHERS]);
  await lab.api.setStatus([RELEASED]);
  await lab.api.kubectl('-n', 'shop', 'delete', 'pod', 'held', '--wait=false');
  const forecastFrom = (output) => planWith([remove('w3')], [output], clusterOf(lab)).drainForecast;

  const collected = await collect(lab, 'cp1');
  expect(collected.content).not.toContain(SECRET);
  const pods = given.read(collected).observations.find(({ kind }) => kind === 'pods').items;
  expect(pods.filter(({ dueAt }) => Date.parse(dueAt))).toMatchObject([{ name: 'held' }]);
  const forecast = forecastFrom(collected);
  const [w3] = forecast.nodes;
  expect(forecast.unseen).toEqual([]);
  expect(w3).toMatchObject({ staying: 1, attached: ['pv-data'] });
  expect(w3.moves).toContainEqual({ pod: 'shop/picky', to: 'cp2' });
  expect(w3.unplaced.map((one) => one.pod)).toEqual(['shop/big', 'shop/store']);
  expect(w3.losses.map(({ type }) => type)).toEqual(['local-volume', 'bare-pod', 'empty-dir']);

  for (const format of ['json', 'yaml']) {
    const words = `get nodes,pods,pdb,pv,volumeattachments -A -o ${format}`;
    const { output } = await lab.api.kubectl(...words.split(' '));
    expect(forecastFrom(given.typed(`kubectl ${words}`, output)), format).toEqual(forecast);
  }

  const refused = [];
  for (const namespace of Object.keys(CASES)) {
    const { ok, output } = await lab.api.evict(namespace, 'db');
    if (ok) continue;
    expect(output, namespace).toMatch(/disruption ?budget/i);
    refused.push(`${namespace}/db`);
  }
  expect(w3.stalls.flatMap(({ pods }) => pods).toSorted()).toEqual(refused.toSorted());
  expect(refused).toHaveLength(10);
});
