import { expect, test } from 'vitest';
import { blockingRules, CONTROL_PLANES, findingsOf, hostsIni, WORKERS } from '@/test/plans';
import { named, wayBetween } from '@/test/profiles';

const W4 = { workers: [...WORKERS, 'w4'] };
const edits = (before, after, more?) =>
  findingsOf(wayBetween(before, after, more).plan, 'unplanned-edit');

test.each([
  { kube_network_plugin: 'cilium' },
  { kube_pods_subnet: '10.9.0.0/16' },
  { etcd_deployment_type: 'kubeadm' },
  { container_manager: 'crio' },
])('%j blocks, even alone', (vars) => {
  expect(edits({}, { vars })).toMatchObject([
    { severity: 'block', at: { file: 'group_vars/all.yml' } },
  ]);
});

test('follows a template, a new group and an -e file', () => {
  const cni = (name) => ({ vars: { kube_network_plugin: '{{ cni }}', cni: name } });
  expect(edits(cni('calico'), cni('flannel'))[0].severity).toBe('block');
  const grouped = (hosts) => ({
    beside: { 'hosts.ini': `${hostsIni()}[big]\n${hosts}\n[big:vars]\nkubelet_max_pods=200\n` },
  });
  expect(edits(grouped('w1'), grouped('w1\nw2'))).toMatchObject([
    { message: expect.stringContaining('changes for w2, and no step') },
  ]);
  const site = (text) => ({ profile: { extraVars: ['site.yml'] }, beside: { 'site.yml': text } });
  expect(edits(site('a: 1'), site('a: 1\ncontainer_manager: crio'))).toMatchObject([
    { severity: 'block', at: { file: 'site.yml', line: 2 } },
  ]);
});

test('says whom a change would reach', () => {
  expect(edits({}, { ...W4, vars: { kubelet_max_pods: 100 } })).toMatchObject([
    { severity: 'acknowledge', message: expect.stringContaining('applies it to w4 only') },
  ]);
});

test.each([
  ['1.32.8', '1.33.7', 'acknowledge'],
  ['1.32.8', '1.34.3', 'block'],
  ['1.34.3', '1.33.7', 'block'],
])('kube_version from %s to %s, with no other edit: %s', (from, to, severity) => {
  const [before, after] = [from, to].map((kube_version) => ({ vars: { kube_version } }));
  expect(edits(before, after)).toMatchObject([{ severity }]);
});

test('a new version or tag blocks only beside a run', () => {
  const vars = { kube_version: '1.34.2' };
  expect([{ vars }, { ...W4, vars }].map((after) => edits({}, after)[0].severity)).toEqual([
    'acknowledge',
    'block',
  ]);
  expect([{}, W4].map((after) => edits({}, after, { formerTag: 'v2.29.1' })[0].severity)).toEqual([
    'acknowledge',
    'block',
  ]);
});

test('a new ip alone blocks, and wipes nothing', () => {
  const { plan } = wayBetween({}, { hostVars: { w2: { ip: '198.51.100.9' } } });
  expect([blockingRules(plan), plan.hosts.leaving]).toEqual([['unplanned-edit'], []]);
});

test('a name that the plan must pin has to be in the target', () => {
  const [finding] = edits(
    { hostVars: named(CONTROL_PLANES) },
    { controlPlanes: ['cp1', 'cp2', 'cp4'], hostVars: named(['cp1', 'cp2']) },
  );
  expect(finding).toMatchObject({
    severity: 'block',
    fix: 'Set etcd_member_name=etcd-cp4 on cp4.',
  });
});

test('an encrypted file that changes needs a look, and a secret is not shown', () => {
  const vault = (hex) => ({
    beside: { 'group_vars/etcd.yml': `$ANSIBLE_VAULT;1.1;AES256\n${hex}\n` },
  });
  expect(edits(vault('30'), vault('31'))).toMatchObject([{ at: { file: 'group_vars/etcd.yml' } }]);
  const { plan } = wayBetween(
    { vars: { db_password: 'hunter2a' } },
    { vars: { db_password: 'hunter2b' } },
  );
  expect(JSON.stringify(plan)).not.toContain('hunter2');
});

test.each([
  ['a default that is written out', { vars: { kube_network_plugin: 'calico' } }],
  ['another login', { vars: { ansible_user: 'ops' } }],
  [
    'a variable that moves',
    {
      beside: {
        'group_vars/all.yml': '',
        'hosts.ini': `${hostsIni()}[all:vars]\nkube_version=1.34.3\n`,
      },
    },
  ],
])('%s is none', (_, after) => expect(edits({}, after)).toEqual([]));
