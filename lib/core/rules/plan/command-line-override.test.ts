import { expect, test } from 'vitest';
import { nodes, planWith, saidBy } from '@/test/evidence';
import { finding, foundIn, joinWorker } from '@/test/own-steps';
import { playbook } from '@/test/plans';

const vars = { kube_version: '1.33.7' };
const passing = (setting) => joinWorker(`scale.yml --limit=w4 -e ${setting}`);
const found = (steps) => foundIn('command-line-override', steps, { vars });

test.each([
  ['kube_version=1.34.3', '"1.34.3", and by the inventory the cluster has "1.33.7"'],
  ['container_manager=crio', 'the cluster has "containerd"'],
])('-e %s sets the newcomer apart', (setting, text) => {
  expect(found(passing(setting))).toMatchObject([finding('acknowledge', text)]);
});

test('the same version, and an upgrade, are as meant', () => {
  expect(found(passing('kube_version=1.33.7'))).toEqual([]);
  expect(found([playbook('upgrade-cluster.yml -e kube_version=1.34.3')])).toEqual([]);
});

test('with evidence it is told once, and the inventory is not blamed', () => {
  const steps = passing('kube_version=1.34.2');
  const plan = planWith({ steps }, [nodes()]);
  expect(saidBy('command-line-override', plan)).toEqual([]);
  expect(saidBy('kube-version-drift', plan)).toEqual([
    expect.stringMatching(/^block: `-e kube_version` gives w4 Kubernetes 1\.34\.2/),
  ]);
});
