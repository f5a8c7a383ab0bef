import { expect, test } from 'vitest';
import { hostVariables, inventoryChecksum } from '@/lib/core/inventory';
import { CONTROL_PLANES, findingsOf, hostsIni, WORKERS } from '@/test/plans';
import { named, wayBetween } from '@/test/profiles';

const W4 = { workers: [...WORKERS, 'w4'] };
const at = (address) => ({ ansible_host: address, ip: address });

test.each([
  ['Add w4 (worker)', {}, W4],
  ['Add w4 (worker)', {}, { workers: ['w4', ...WORKERS] }],
  ['Remove w2 (worker)', {}, { workers: ['w1', 'w3'] }],
  ['Replace w3 with w4', {}, { workers: ['w1', 'w2', 'w4'] }],
  ['Replace w3 with w4', {}, { workers: ['w1', 'w2', 'w4'], hostVars: { w4: at('198.51.100.3') } }],
  ['Rebuild w2', {}, { hostVars: { w2: at('198.51.100.9') } }],
  ['Replace cp1 with cp4', {}, { controlPlanes: ['cp2', 'cp3', 'cp4'] }],
  ['Replace cp2 with cp4', {}, { controlPlanes: ['cp1', 'cp4', 'cp3'] }],
  ['Put cp3 first', {}, { controlPlanes: ['cp3', 'cp2', 'cp4'] }],
  ['Add cp4 and cp5', {}, { controlPlanes: ['cp1', 'cp4', 'cp5', 'cp2', 'cp3'] }],
  ['Put cp2 first', {}, { controlPlanes: ['cp2', 'cp1', 'cp3'] }],
  [
    'Change w3 from worker to control plane',
    {},
    { controlPlanes: [...CONTROL_PLANES, 'w3'], etcd: CONTROL_PLANES, workers: ['w1', 'w2'] },
  ],
  [
    'Replace cp3 with cp4',
    { hostVars: named(CONTROL_PLANES) },
    { controlPlanes: ['cp1', 'cp2', 'cp4'], hostVars: named(['cp1', 'cp2', 'cp4']) },
  ],
  ['Add w4', { beside: { 'hosts.ini': `${hostsIni()}[spare]\nw4\n` } }, W4],
])('%s: the way is safe, and ends in the target’s bytes (%#)', (summary, before, after) => {
  const { plan, finalInventory, target } = wayBetween(before, after);
  expect(plan.title).toContain(summary);
  expect(
    plan.findings.filter(({ severity, rule }) => severity === 'block' || rule === 'unplanned-edit'),
  ).toEqual([]);
  expect(new Set(finalInventory.source.files)).toEqual(new Set(target.source.files));
  expect(plan.inventory.finalChecksum).toBe(inventoryChecksum(target.source));
  expect(plan.steps.findLast((step) => step.kind !== 'manual').phase).toBe('post-check');
});

test('comments alone need no run, and no difference needs no step', () => {
  const { plan } = wayBetween({}, { beside: { 'hosts.ini': `# a note\n${hostsIni()}` } });
  expect([plan.verdict, ...plan.steps.map(({ kind }) => kind)]).toEqual(['ready', 'inventory']);
  expect(wayBetween({}, {}).plan.steps).toEqual([]);
});

test('a newcomer joins with all that the target gives it, while a leaver keeps its own', () => {
  const before = { beside: { 'host_vars/w3.yml': 'ansible_user: old' } };
  const beside = {
    'hosts.ini': `${hostsIni({ workers: ['w1', 'w2', 'w4'] })}[gpu]\nw4\n[gpu:vars]\nrack=r9\n`,
    'group_vars/gpu.yml': 'node_taints: [gpu=true:NoSchedule]',
    'host_vars/w4.yml': 'ansible_user: new',
  };
  const { plan, inventories } = wayBetween(before, { beside });
  const [during] = inventories.values();
  expect(Object.fromEntries(hostVariables(during, 'w4'))).toMatchObject({
    rack: 'r9',
    ansible_user: 'new',
    node_taints: ['gpu=true:NoSchedule'],
  });
  expect(hostVariables(during, 'w3').get('ansible_user')).toBe('old');
  expect(findingsOf(plan, 'unplanned-edit')).toEqual([]);
});

test.each([
  ['control-plane-not-first', ['cp4', 'cp2', 'cp3'], '[kube_control_plane]', 1],
  ['etcd-odd-count', [...CONTROL_PLANES, 'cp4'], '[etcd]', 4],
])('%s blocks at its line of the target', (rule, controlPlanes, heading, below) => {
  const line = hostsIni({ controlPlanes }).split('\n').indexOf(heading) + 1 + below;
  const [finding] = findingsOf(wayBetween({}, { controlPlanes }).plan, rule);
  expect(finding).toMatchObject({ severity: 'block', at: { file: 'hosts.ini', line } });
});
