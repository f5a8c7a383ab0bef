import { expect, test } from 'vitest';
import { add, clusterFiles, planFor, playbook, remove } from '@/test/plans';
import { labRunOf, recordedMinutes, sequenceOf } from './index';

const steps = (change, cluster) => planFor(change, cluster).steps;
const sequence = sequenceOf(steps([add('w4')]));
const RECORDED = {
  runs: [{ scenario: 'add-worker', tag: 'v2.30.0', etcd: 'host', sequence }],
  seconds: { 'join scale.yml': 90 },
};
const said = (change, tag = 'v2.30.0', etcdDeployment = 'host') =>
  labRunOf({ settings: { etcdDeployment } }, tag, steps(change), RECORDED);

test('other hosts, and more of them, are the same sequence', () => {
  expect(said([add('w7'), add('w8'), add('w9')])).toMatch(/^This sequence has run .*add-worker/);
});

test.each([
  '{ via: collection, user: deploy, vaultPasswordFile: /etc/vault, bastion: jump@192.0.2.1 }',
  '{ via: container, image: "quay.io/kubespray/kubespray:v2.30.0", playbooks: { scale: site/grow.yml } }',
])('the profile %s asks the same of Kubespray', (profile) => {
  const files = { 'quorate.yml': profile.replace('{', '{ extraVars: [site.yml],') };
  const cluster = { files: { ...clusterFiles(), ...files, 'site.yml': 'site: east' } };
  const planned = steps([add('w4')], cluster);
  expect(planned.find(({ kind }) => kind === 'playbook').command).toContain('site.yml');
  expect(sequenceOf(planned)).toEqual(sequence);
});

test('another tag or etcd type has not run, and the nearest that has is named', () => {
  expect(said([add('w4')], 'v2.29.1')).toMatch(/has not run .*v2.29.1.*It has with v2.30.0/);
  expect(said([add('w4')], 'v2.30.0', 'kubeadm')).toMatch(/has not run .*kubeadm etcd/);
});

test.each([
  ['another operation', [remove('w3')]],
  ['a run that leaves a dead host out', { operations: [add('w4')], unreachable: ['w1'] }],
  ['an author’s steps', { steps: [playbook('playbooks/facts.yml'), playbook('scale.yml -l w3')] }],
])('%s has not run', (_, change) => {
  expect(said(change)).toMatch(/has not run .*rehearse it first\.$/);
});

test('steps that change nothing make no claim', () => {
  expect(said({ steps: [{ run: 'kubectl get nodes' }] })).toBeUndefined();
});

test('a default duration is twice the recorded one', () => {
  expect(recordedMinutes('join scale.yml', RECORDED)).toBe(3);
  expect(recordedMinutes('constructor', RECORDED)).toBeUndefined();
});
