import { expect, test } from 'vitest';
import { add, connection, findingsOf, hosts, remove, replace, WORKERS } from '@/test/plans';
import { faultsIn, planIn } from '@/test/profiles';

const profile = { via: 'console' };
const said = (change, layout = {}) =>
  findingsOf(planIn({ profile, ...layout }, change), 'needs-ssh').map(({ message }) => message);
const addWith = (vars) => [add('w4', ['worker'], { vars: { ...connection('w4'), ...vars } })];

test.each([
  ['joins', [add('w4'), add('w5')]],
  ['a rebuild', [replace('w1', 'w1')]],
  ['a dead worker', { operations: [remove('w3')], unreachable: ['w3'] }],
  ['reboots', [{ maintain: { hosts: 'kube_node', reboot: 'if-required' } }]],
  [
    'its own labels, rack and sysctls',
    addWith({ node_labels: { a: 'b' }, rack: 2, additional_sysctl: [] }),
  ],
])('%s can be done at the consoles', (_, change) => {
  const { steps, findings } = planIn({ profile }, change);
  expect(
    findings.filter(({ rule, severity }) => severity === 'block' || rule === 'unknown-command'),
  ).toEqual([]);
  expect(steps.filter(({ command = '' }) => /ansible|ssh/.test(command))).toEqual([]);
});

test.each([
  [[add('cp4', ['control-plane'])], {}, 'cp4 is more than a worker'],
  [[{ repair: { host: 'cp3' } }], {}, 'cp3 is more than a worker'],
  [{ steps: [{ run: 'ssh w1 uptime' }] }, {}, 'Step 1 reaches a host over SSH'],
  [[{ upgrade: { kubeVersion: '1.35.4', kubespray: 'v2.31.0' } }], {}, 'reaches a host over SSH'],
  [[remove('w3')], { vars: { container_manager: 'crio' } }, 'container_manager: crio'],
  [
    [add('w4')],
    { vars: { gvisor_enabled: true, calico_datastore: 'etcd' } },
    'gvisor_enabled; calico_datastore: etcd',
  ],
  [
    [remove('w3')],
    { vars: { containerd_storage_dir: '/' } },
    'containerd_storage_dir, whose value',
  ],
  [addWith({ kubelet_max_pods: 50 }), {}, 'the files of w1 would be wrong for kubelet_max_pods'],
  [
    [add('w4')],
    { vars: { kube_memory_reserved: '{{ ansible_memtotal_mb }}Mi' } },
    'kube_memory_reserved',
  ],
  [[replace('w1', 'w1')], { workers: ['w1'] }, 'no step before it copies a worker'],
])('%j with %j is blocked: %s', (change, layout, words) => {
  expect(said(change, layout)).toEqual([expect.stringContaining(words)]);
});

test('the model is a worker with the same settings', () => {
  const beside = { 'host_vars/w2.yml': 'kubelet_max_pods: 50\n' };
  const { nodeJobs, verdict } = planIn({ profile, beside }, addWith({ kubelet_max_pods: 50 }));
  expect(verdict).toBe('ready');
  expect(nodeJobs.map(({ verb, hosts: [{ host }] }) => `${verb} ${host}`)).toEqual([
    'copy w2',
    'join w4',
    'leave w4',
  ]);
});

test('an author’s call of node.sh is judged as the planner’s is', () => {
  const listing = hosts({ workers: [...WORKERS, 'w4'] });
  const copy = { run: 'sh node.sh copy w1', on: 'w1' };
  const join = { run: 'sh node.sh join w4 --like w1', on: 'w4' };
  expect(faultsIn({ steps: [listing, copy, join] }, { profile })).toEqual([]);
  expect(faultsIn({ steps: [listing, join, copy] }, { profile })).toEqual(['block needs-ssh']);
  expect(faultsIn({ steps: [listing, copy, { ...join, on: 'w2' }] }, { profile })).toContain(
    'acknowledge unknown-command',
  );
});
