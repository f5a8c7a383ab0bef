import { expect, test } from 'vitest';
import { alteredHosts, altersControlPlane } from '@/lib/core/carry/review/reach';
import { buildPlan } from '@/lib/core/plan';
import { clusterFiles, findingsOf, planFor, requestFor } from '@/test/plans';

function filesAfter(label, more) {
  const files = { ...clusterFiles(), ...more };
  const { finalInventory } = buildPlan(requestFor({ operations: [{ label }] }, { files }));
  const changed = finalInventory.source.files.filter(({ path, text }) => files[path] !== text);
  return Object.fromEntries(changed.map(({ path, text }) => [path, text]));
}

const GROUP_FILE = {
  'group_vars/kube_node.yml': 'node_labels:\n  rack: "{{ rack }}"\n  old: "yes"\n',
};

test('a group’s labels are edited in its own file, and templates stay as written', () => {
  const after = filesAfter(
    { hosts: 'kube_node', labels: { tier: 'batch', old: null } },
    GROUP_FILE,
  );
  expect(Object.keys(after)).toEqual(['group_vars/kube_node.yml']);
  expect(after['group_vars/kube_node.yml']).toMatch(
    /rack: ["']\{\{ rack \}\}["']\n {2}tier: batch\n$/,
  );
});

test('one host keeps its group’s labels beside the new one', () => {
  const after = filesAfter({ hosts: 'w2', labels: { tier: 'batch' } }, GROUP_FILE);
  expect(after['hosts.ini']).toMatch(/^w2 .*rack.*old.*tier/m);
  expect(Object.keys(after)).toEqual(['hosts.ini']);
});

test('where one host has labels of its own, each host is edited', () => {
  const own = { ...GROUP_FILE, 'host_vars/w3.yml': 'node_labels: { big: "true" }\n' };
  const after = filesAfter({ hosts: 'kube_node', labels: { tier: 'batch' } }, own);
  expect(after['host_vars/w3.yml']).toMatch(/big.*tier/s);
  expect(after['group_vars/kube_node.yml']).toBeUndefined();
});

test.each([
  [{ labels: { 'a b': 'c' } }, 'key of a label'],
  [{ labels: { a: '$(id)' } }, 'value of a label'],
  [{ labels: { a: true } }, 'quote it'],
  [{ taints: ['gpu=true'] }, 'key=value:NoSchedule'],
  [{}, 'give labels or taints'],
  [{ hosts: 'gpus', labels: { a: 'b' } }, 'gpus is no host or group'],
])('%j is refused', (label, cause) => {
  expect(() => planFor([{ label: { hosts: 'w1', ...label } }])).toThrow(cause);
});

test('a taint that evicts, or that the inventory does not hold, needs acknowledging', () => {
  const unchecked = (change) =>
    findingsOf(planFor(change), 'unknown-command').map(({ message }) => message);
  expect(unchecked([{ label: { hosts: 'w1', taints: ['a=b:NoExecute'] } }])).toEqual([
    expect.stringContaining('evicts every pod'),
  ]);
  expect(unchecked({ steps: [{ run: 'kubectl taint nodes w1 a=b:NoSchedule' }] })).toEqual([
    expect.stringContaining('node_taints does not hold'),
  ]);
});

test('a label that an -e file would outrank is refused', () => {
  const files = {
    ...clusterFiles(),
    'quorate.yml': 'extraVars: [site.yml]\n',
    'site.yml': 'node_labels: { old: x }\n',
  };
  expect(() => planFor([{ label: { hosts: 'w1', labels: { old: null } } }], { files })).toThrow(
    'node_labels is an extra variable',
  );
});

test.each([
  ['a worker', 'w2', { labels: { tier: 'batch' } }, false],
  ['a control plane', 'cp2', { labels: { tier: 'batch' } }, true],
  ['a control plane, by a taint', 'cp2', { taints: ['spot:PreferNoSchedule'] }, true],
])('marking %s counts for its approvals, whatever its Node is called', (_, host, marks, isCore) => {
  const files = {
    ...clusterFiles(),
    [`host_vars/${host}.yml`]: 'kube_override_hostname: other-name\n',
  };
  const plan = planFor({ operations: [{ label: { hosts: host, ...marks } }] }, { files });
  expect(alteredHosts(plan)).toEqual([host]);
  expect(altersControlPlane(plan)).toBe(isCore);
});
