import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import * as given from '@/test/evidence';
import { budget, list, listJson, node, nodeTable, pod, read, typed } from '@/test/evidence';
import { CONTROL_PLANES } from '@/test/plans';

const yaml = (value) => stringify(value, { indentSeq: false, aliasDuplicateObjects: false });
const byKind = (text) => Object.fromEntries(read(text).observations.map((one) => [one.kind, one]));
const podFact = (options) => read(listJson([pod('a', 'w1', options)])).observations[0].items[0];

const MIXED = [
  node('cp1'),
  pod('db-0', 'w1', given.mounts('data')),
  given.apiServerPod('cp1', ['cp1']),
  budget('db', 0),
  given.localVolume('data', 'w1'),
  given.attachment('pv-data', 'w1'),
  given.clusterInfo('192.0.2.11'),
  given.kubeadmConfig('192.0.2.11', CONTROL_PLANES),
];

test('a mixed List gives every kind', () => {
  expect(byKind(listJson(MIXED))).toMatchObject({
    nodes: { items: [{ name: 'cp1', state: 'ready', controlPlane: true, version: '1.34.3' }] },
    pods: { items: [{ name: 'db-0', claims: ['data'], owner: 'StatefulSet' }, { owner: 'Node' }] },
    'api-servers': { items: [{ name: 'cp1', etcdServers: ['https://192.0.2.11:2379'] }] },
    budgets: { items: [{ namespace: 'shop', name: 'db', allowed: 0 }] },
    volumes: { items: [{ name: 'pv-data', claim: 'shop/data', onNodeDisk: true }] },
    attachments: { items: [{ node: 'w1', volume: 'pv-data' }] },
    'cluster-info': { server: 'https://192.0.2.11:6443' },
    'kubeadm-config': { controlPlaneEndpoint: '192.0.2.11:6443' },
  });
});

test.each([
  ['YAML', yaml(list(MIXED))],
  ['YAML with indented lists', stringify(list(MIXED), { aliasDuplicateObjects: false })],
  ['JSON on one line', JSON.stringify(list(MIXED))],
])('%s reads the same', (_, text) => {
  expect(read(text)).toEqual(read(listJson(MIXED)));
});

test.each([
  ['JSON', listJson([node('w1'), node('w2')])],
  ['YAML', yaml(list([node('w1'), node('w2')]))],
])('a List in %s that is cut at any line before its kind is refused', (_, text) => {
  const lines = text.split('\n');
  const kindLine = lines.findIndex((line) => /kind"?: "?List/.test(line));
  for (let count = 1; count <= kindLine; count++) {
    expect(() => read(lines.slice(0, count).join('\n')), `${count} lines`).toThrow('cut short');
  }
});

test('an ellipsis in place of items is refused', () => {
  const text = `{"items":[${JSON.stringify(node('w1'))}, ...],"kind":"List"}`;
  expect(() => read(text)).toThrow('kubectl get nodes -o json');
});

describe('a table of Nodes', () => {
  const objects = [node('cp1'), node('w1', { ready: 'Unknown', unschedulable: true })];

  test('gives state, role and version, and addresses when wide', () => {
    expect(byKind(nodeTable(objects)).nodes.items).toEqual([
      { name: 'cp1', state: 'ready', cordoned: false, controlPlane: true, version: '1.34.3' },
      { name: 'w1', state: 'not-ready', cordoned: true, controlPlane: false, version: '1.34.3' },
    ]);
    const wide = byKind(nodeTable(objects, { wide: true }));
    expect(wide.nodes.items[1].addresses).toEqual(['198.51.100.1']);
  });

  test('beside other kinds writes node/NAME', () => {
    const text = nodeTable(objects).replace(/^(cp1|w1)/gm, 'node/$1');
    expect(byKind(text).nodes.items.map(({ name }) => name)).toEqual(['cp1', 'w1']);
  });

  test('may have an empty column of labels', () => {
    const text = nodeTable(objects).replace('VERSION', 'VERSION   ZONE');
    expect(byKind(typed('kubectl get nodes -L zone', text)).nodes.scope).toBe('all');
  });

  test('that ends inside an address is refused', () => {
    const text = nodeTable([node('cp1')], { wide: true });
    expect(() => read(text.slice(0, text.indexOf('192.0.2.11') + 9))).toThrow('row of cp1');
  });
});

describe('whether a list is whole', () => {
  const pods = listJson([pod('a', 'w1')]);

  test.each([
    ['kubectl get pods -A -o json', 'all'],
    ['sudo kubectl --kubeconfig /etc/kubernetes/admin.conf get po --all-namespaces -ojson', 'all'],
    ['k get pods -A -o json 2>&1 | tee pods.json', 'all'],
    ['kubectl get pods -o json', 'some'],
    ['kubectl get pods -A -l app=db -o json', 'some'],
    ['kubectl get pods -A --field-selector=spec.nodeName=w1 -o json', 'some'],
    ['kubectl get pods -A -o json | jq "del(.items[0])"', 'some'],
    ['cat pods.json', 'unstated'],
  ])('%s: %s', (command, scope) => {
    expect(byKind(typed(command, pods)).pods.scope).toBe(scope);
  });

  test('a page of a longer list is not', () => {
    const page = { kind: 'NodeList', metadata: { continue: 'x' }, items: [node('w1')] };
    expect(byKind(typed('kubectl get nodes', JSON.stringify(page))).nodes.scope).toBe('some');
  });

  test.each([listJson([]), 'No resources found\n'])('an empty answer is: %j', (answer) => {
    const { budgets } = byKind(typed('kubectl get pdb -A -o json', answer));
    expect(budgets).toMatchObject({ scope: 'all', items: [] });
  });

  test.each([listJson([]), 'No resources found\n'])('without its command, %j warns', (answer) => {
    expect(read(answer)).toMatchObject({
      observations: [],
      warnings: [{ cause: expect.stringContaining('empty list') }],
    });
  });

  test.each([
    ['went to a file', typed('kubectl get pods -A -o json > pods.json', '$ ')],
    ['was left out', typed('kubectl get pods -A -o json', '$ ')],
    ['is another command’s', typed('kubectl get pods -A -o json', '')],
  ])('output that %s does not show that there are no pods', (_, text) => {
    expect(Object.keys(byKind(`${text}\n${listJson([node('w1')])}`))).toEqual(['nodes']);
  });

  test('a command vouches for one List only', () => {
    const text = typed('kubectl get pods -A -o json', `${pods}cp1:~ > other\n${listJson([])}`);
    expect(read(text).observations.map(({ items }) => items.length)).toEqual([1]);
  });
});

describe('a pod', () => {
  const asking = (cpu, more) => ({ name: 'c', resources: { requests: { cpu } }, ...more });

  test.each([
    ['containers add up', { containers: [asking('250m'), asking('1.5')] }, 1750],
    ['a larger init container counts instead', { initContainers: [asking('2')] }, 2000],
    ['a sidecar counts too', { initContainers: [asking('1', { restartPolicy: 'Always' })] }, 1100],
    ['overhead is added', { overhead: { cpu: '50m' } }, 150],
    ['the pod’s own requests win', { resources: { requests: { cpu: '3' } } }, 3000],
  ])('requests: %s', (_, spec, cpu) => {
    expect(podFact(spec).requests.cpu).toBe(cpu);
  });

  test.each([
    ['128Mi', 134217728],
    ['1.5Gi', 1610612736],
    ['129M', 129e6],
    ['12e6', 12e6],
    ['1k', 1000],
  ])('memory of %s', (memory, bytes) => {
    expect(podFact({ requests: { memory } }).requests.memory).toBe(bytes);
  });

  test.each([
    [{ ready: false }, 'not-ready'],
    [{ phase: 'Pending' }, 'pending'],
    [{ phase: 'Succeeded' }, 'finished'],
    [{ metadata: { deletionTimestamp: given.NOW } }, 'terminating'],
  ])('%j is %s', (options, state) => {
    expect(podFact(options).state).toBe(state);
  });

  test('with an unreadable request is refused, by its field', () => {
    expect(() => podFact({ requests: { cpu: 'lots' } })).toThrow('resources.requests.cpu');
  });
});

test('nothing is kept of environments, Secrets and private kubeconfigs', () => {
  const containers = [{ name: 'c', env: [{ name: 'KEY', value: 'hunter2' }] }];
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: {}, data: { key: 'hunter2' } };
  const kubeconfig = yaml({
    apiVersion: 'v1',
    clusters: [{ cluster: { server: 'https://192.0.2.99:6443' } }],
    kind: 'Config',
    users: [{ user: { token: 'hunter2' } }],
  });
  const result = read(listJson([pod('a', 'w1', { containers }), secret]) + kubeconfig);
  expect(JSON.stringify(result)).not.toMatch(/hunter2|192.0.2.99/);
  expect(result.warnings[0].cause).toContain('no use for Secret');
});

test.each([
  'Client Version: v1.35.0\nKustomize Version: v5.7.1\nServer Version: v1.34.3\n',
  'Server Version: version.Info{Major:"1", Minor:"34", GitVersion:"v1.34.3", GoVersion:"go1.24.9"}',
  '{"clientVersion":{"gitVersion":"v1.35.0"},"serverVersion":{"gitVersion":"v1.34.3+vendor"}}',
  'clientVersion:\n  gitVersion: v1.35.0\nserverVersion:\n  gitVersion: v1.34.3\n',
])('the server’s version is read from %j', (text) => {
  expect(read(text)).toMatchObject({ observations: [{ server: '1.34.3' }], warnings: [] });
});

test('the documents inside the two ConfigMaps are read on their own', () => {
  const info = given.clusterInfo('192.0.2.12').data.kubeconfig;
  const kubeadm = given.kubeadmConfig('192.0.2.12', ['cp2']).data.ClusterConfiguration;
  expect(byKind(`${info}---\n${kubeadm}`)).toMatchObject({
    'cluster-info': { server: 'https://192.0.2.12:6443' },
    'kubeadm-config': { etcdEndpoints: ['https://192.0.2.12:2379'] },
  });
});

test.each([
  ['NAMESPACE   NAME   READY   STATUS    RESTARTS   AGE', 'kubectl get pods -A -o json'],
  ['NAME   MIN AVAILABLE   MAX UNAVAILABLE   ALLOWED DISRUPTIONS', 'kubectl get pdb -A -o json'],
  ['Kubernetes control plane is running at https://127.0.0.1:6443', 'get configmap cluster-info'],
])('%s is turned down with the command to run', (text, command) => {
  expect(() => read(text)).toThrow(command);
});
