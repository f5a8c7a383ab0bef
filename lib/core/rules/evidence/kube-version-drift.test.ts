import { expect, test } from 'vitest';
import {
  ALL_HOSTS,
  checkWith,
  minutesAgo,
  nodes,
  outcomeOf,
  planWith,
  saidBy,
} from '@/test/evidence';
import { add, clusterFiles, remove, replace } from '@/test/plans';

const RULE = 'kube-version-drift';
const behind = (...hosts) =>
  nodes(Object.fromEntries(hosts.map((host) => [host, { version: 'v1.33.7' }])));
const severities = (change, outputs, cluster) =>
  saidBy(RULE, planWith(change, outputs, cluster)).map((said) => said.split(':')[0]);

test('a new kubelet may not be of another version than the cluster', () => {
  expect(saidBy(RULE, planWith([add('w4')], [behind(...ALL_HOSTS)]))).toEqual([
    'block: The inventory gives w4 Kubernetes 1.34.3, and the cluster runs 1.33.7. This change would put 1.34.3 there.',
  ]);
  expect(severities([add('w4')], ['Server Version: v1.34.1'])).toEqual(['block']);
  expect(checkWith([behind(...ALL_HOSTS)]).verdict).toBe('blocked');
});

test('an unpinned version is the release’s default', () => {
  const files = { ...clusterFiles(), 'group_vars/all.yml': '{}' };
  expect(severities([add('w4')], [nodes()], { files, tag: 'v2.31.0' })).toEqual(['block']);
});

test('a leading v makes no difference, and nor does the client’s version', () => {
  const outputs = ['Client Version: v1.35.0\nServer Version: v1.31.9'];
  expect(outcomeOf(planWith([add('w4')], outputs, { tag: 'v2.27.1' }), RULE)).toBe('passed');
});

test('a removal installs nothing, so a reason is enough', () => {
  expect(severities([remove('w3')], [behind(...ALL_HOSTS)])).toEqual(['acknowledge']);
});

test('a worker that lags matters only to a run that reaches it', () => {
  expect(severities([add('w4')], [behind('w1')])).toEqual([]);
  expect(severities([replace('cp3', 'cp4')], [behind('w1')])).toEqual(['block']);
});

test('a control plane that lags matters to a new worker too', () => {
  expect(severities([add('w4')], [behind('cp3')])).toEqual(['acknowledge']);
});

test('newer Nodes outweigh an older word of the API server', () => {
  expect(severities([add('w4')], [minutesAgo(30, 'Server Version: v1.33.7'), nodes()])).toEqual([]);
});
