import { expect, test } from 'vitest';
import { buildPlan } from '@/lib/core/plan';
import * as given from '@/test/evidence';
import {
  add,
  blockingRules,
  clusterFiles,
  hostsIni,
  planFor,
  playbook,
  requestFor,
} from '@/test/plans';

const upgrade = (kubeVersion, more) => [{ upgrade: { kubeVersion, ...more } }];
const at = (version, more) => ({ vars: { kube_version: version, ...more } });
const said = (plan) => given.saidBy('upgrade-path', plan);

test('one minor version up passes, and cannot be undone from the control planes on', () => {
  const plan = planFor(upgrade('1.34.3'), at('1.33.7'));
  expect(plan.findings.filter(({ rule }) => rule !== 'evidence-missing')).toEqual([]);
  expect(plan.pointOfNoReturn).toBe('upgrade-core');
});

test.each([
  ['1.32.8', upgrade('1.34.3'), 'v2.30.0', 'skips a minor version'],
  ['1.34.3', upgrade('1.33.7'), 'v2.30.0', 'down to 1.33.7'],
  ['1.34.3', upgrade('1.34.1'), 'v2.30.0', 'down to 1.34.1'],
  ['1.33.7', upgrade('1.34.3', { kubespray: 'v2.31.0' }), 'v2.29.1', 'skips a release'],
  ['1.33.7', upgrade('1.33.7', { kubespray: 'v2.29.1' }), 'v2.30.0', 'would go down'],
])('from %s, %j on %s is blocked', (version, change, tag, words) => {
  expect(said(planFor(change, { tag, ...at(version) }))).toEqual([
    expect.stringMatching(new RegExp(`^block: .*${words}`)),
  ]);
});

test('the version that was seen counts, not the one that is written', () => {
  const old = Object.fromEntries(given.ALL_HOSTS.map((host) => [host, { version: 'v1.32.8' }]));
  const plan = given.planWith(upgrade('1.34.3'), [given.nodes(old)], at('1.33.7'));
  expect(said(plan)).toEqual([expect.stringContaining('from 1.32.8 to 1.34.3')]);
});

test('a worker may not go before the control planes', () => {
  const run = (limit) => playbook(`upgrade-cluster.yml --limit=${limit} -e kube_version=1.34.3`);
  const plan = planFor(
    { steps: [playbook('playbooks/facts.yml'), run('w1'), run('kube_control_plane')] },
    at('1.33.7'),
  );
  expect(said(plan)).toEqual([
    expect.stringContaining('puts 1.34.3 on w1 while cp1, cp2 and cp3 run an older'),
  ]);
});

test('a version given only with -e is not in the inventory afterwards', () => {
  const plan = planFor(
    { steps: [playbook('upgrade-cluster.yml -e kube_version=1.34.3')] },
    at('1.33.7'),
  );
  expect(said(plan)).toEqual([
    expect.stringMatching(/^acknowledge: .*another version than the inventory/),
  ]);
});

test('the new tag’s dropped and refused variables are named', () => {
  const cluster = at('1.34.3', { dashboard_enabled: false, kubelet_static_pod_path: '/srv' });
  const plan = planFor(upgrade('1.35.4', { kubespray: 'v2.31.0' }), cluster);
  expect(said(plan)).toEqual([
    expect.stringMatching(/v2.31.0 no longer defines .*dashboard_enabled/),
  ]);
  expect(given.saidBy('kubespray-assert', plan)).toEqual([
    expect.stringContaining('kubelet_static_pod_path'),
  ]);
  expect(plan.kubespray).toMatchObject({ tag: 'v2.31.0', from: { tag: 'v2.30.0' } });
});

test.each([
  [
    { 'group_vars/all.yml': '# pinned\r\nkube_version: "v1.31.9" # ours\r\n' },
    'group_vars/all.yml',
    '# pinned\r\nkube_version: "1.32.8" # ours\r\n',
  ],
  [
    { 'group_vars/all.yml': 'ours: v1.31.9\nkube_version: "{{ ours }}"\n' },
    'group_vars/all.yml',
    'ours: 1.32.8\nkube_version: "{{ ours }}"\n',
  ],
  [
    { 'hosts.ini': `${hostsIni()}[all:vars]\nkube_version=v1.31.9\n` },
    'hosts.ini',
    `${hostsIni()}[all:vars]\nkube_version=1.32.8\n`,
  ],
  [{}, 'group_vars/all.yml', 'kube_version: 1.32.8\n'],
])('the version is edited where it is set, as the new tag spells it: %j', (files, path, text) => {
  const cluster = { tag: 'v2.27.1', files: { 'hosts.ini': hostsIni(), ...files } };
  const { plan, finalInventory } = buildPlan(
    requestFor({ operations: upgrade('v1.32.8', { kubespray: 'v2.28.1' }) }, cluster),
  );
  expect(finalInventory.source.files.find((file) => file.path === path).text).toBe(text);
  expect(blockingRules(plan)).toEqual([]);
});

test('the workers that are left can be finished alone', () => {
  const plan = planFor(upgrade('1.34.3', { hosts: 'w2,w3', from: '1.33.7' }), {
    files: clusterFiles(),
  });
  const limits = plan.steps
    .filter(({ kind }) => kind === 'playbook')
    .flatMap(({ argv }) => argv.filter((word) => word.startsWith('--limit')));
  expect(limits).toEqual(['--limit=w2', '--limit=w3']);
  expect(said(plan)).toEqual([]);
});

test('workers are not upgraded alone where no upgrade has begun', () => {
  expect(said(planFor(upgrade('1.34.3', { hosts: 'w1' }), at('1.33.7')))).toEqual([
    expect.stringMatching(/^block: .*puts 1.34.3 on w1 while cp1, cp2 and cp3 run an older/),
  ]);
});

test('an upgrade is not run from an image of the former tag', () => {
  const files = {
    ...clusterFiles(),
    'quorate.yml': 'via: container\nimage: registry.example.com/ours:v2.30.0\n',
  };
  const plan = planFor(upgrade('1.35.4', { kubespray: 'v2.31.0' }), { files });
  expect(blockingRules(plan)).toEqual(['run-profile']);
});

test('an upgrade shares its change with nothing', () => {
  expect(() => planFor([...upgrade('1.34.3'), add('w4')])).toThrow('a change of its own');
});
