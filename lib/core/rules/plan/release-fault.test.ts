import { expect, test } from 'vitest';
import { finding, foundIn, joinControlPlane, removeWorker } from '@/test/own-steps';
import { clusterFiles } from '@/test/plans';

const found = (steps, tag, vars) => foundIn('release-fault', steps, { tag, vars });

test('a member cannot join on v2.28.0, and the fix names the next tag', () => {
  expect(found(joinControlPlane(), 'v2.28.0')).toMatchObject([
    { severity: 'block', hosts: ['cp4'], fix: expect.stringContaining('v2.28.1') },
  ]);
  expect(found(joinControlPlane(), 'v2.28.1')).toEqual([]);
});

test('kubeadm’s etcd, and a control plane that is no member, do not use that task', () => {
  expect(found(joinControlPlane(), 'v2.28.0', { etcd_deployment_type: 'kubeadm' })).toEqual([]);
  expect(found(joinControlPlane('', { etcd: ['cp1', 'cp2', 'cp3'] }), 'v2.28.0')).toEqual([]);
});

test('a removal on v2.28 needs sudo on the controller', () => {
  expect(found(removeWorker(), 'v2.28.1')).toMatchObject([finding('note', 'sudo')]);
  expect(found(removeWorker(), 'v2.29.0')).toEqual([]);
});

test('it does not where the inventory turns become off there', () => {
  const tag = 'v2.28.1';
  const files = clusterFiles({ tag });
  files['hosts.ini'] =
    `localhost ansible_connection=local ansible_become=false\n${files['hosts.ini']}`;
  const [removal] = removeWorker();
  expect(foundIn('release-fault', [removal], { tag, files })).toEqual([]);
  expect(found([removal], tag, { ansible_become: false })).toEqual([]);
});
