import { expect, test } from 'vitest';
import { joinControlPlane } from '@/test/own-steps';
import { add, findingsOf, planFor, playbook, replace, STACKED } from '@/test/plans';

const found = (change, cluster) => findingsOf(planFor(change, cluster), 'etcd-restart-pause');
const fullRun = { steps: [playbook('cluster.yml')] };
const addControlPlane = [add('cp4', ['control-plane'])];

test('restarting half of four members stalls the API', () => {
  expect(found({ steps: joinControlPlane() })[0].message).toContain(
    '2 of 4 members are up, and quorum needs 3',
  );
});

test.each(['v2.26.1', 'v2.30.0'])('on %s the planner restarts them one at a time', (tag) => {
  expect(found([replace('cp3', 'cp4')], { tag })).toEqual([]);
});

test('three members restart one at a time without a stall', () => {
  expect(found(addControlPlane)).toEqual([]);
});

test('v2.26 restarts all members at once', () => {
  expect(found({ steps: joinControlPlane() }, { tag: 'v2.26.1' })[0].message).toContain(
    '0 of 4 members are up',
  );
});

test('new certificates alone restart nothing', () => {
  expect(found(fullRun, { tag: 'v2.26.1' })).toEqual([]);
});

test('growing from one stalls, unless kubeadm joins the member as a learner', () => {
  const grow = [add('cp2', STACKED), add('cp3', STACKED)];
  expect(found(grow, { controlPlanes: ['cp1'] })).toHaveLength(1);
  expect(
    found(grow, { controlPlanes: ['cp1'], vars: { etcd_deployment_type: 'kubeadm' } }),
  ).toEqual([]);
});
