import { expect, test } from 'vitest';
import { finding, foundIn, joinWorker } from '@/test/own-steps';
import { add, clusterFiles, findingsOf, planFor, playbook } from '@/test/plans';

function inRack(operation, setting) {
  const files = clusterFiles({ vars: { calico_network_backend: 'bird' } });
  files['hosts.ini'] +=
    `calico_rr\n[calico_rr]\nw3\n[rack0]\ncp[1:3]\nw[1:3]\n[rack0:vars]\n${setting}\n`;
  return findingsOf(planFor([operation], { files }), 'newcomer-variables');
}

test('a reflector outside the rack has no cluster_id, and the fix names the rack', () => {
  expect(inRack(add('rr1', ['calico-rr']), 'cluster_id=1.0.0.1')).toMatchObject([
    { severity: 'block', hosts: ['rr1'], fix: expect.stringContaining('rack0') },
  ]);
  expect(inRack(add('rr1', ['calico-rr'], { groups: ['rack0'] }), 'cluster_id=1.0.0.1')).toEqual(
    [],
  );
});

test('a worker outside the rack lacks its AS number', () => {
  expect(inRack(add('w4'), 'local_as=64512')).toMatchObject([finding('acknowledge', 'local_as')]);
  expect(inRack(add('w4', ['worker'], { groups: ['rack0'] }), 'local_as=64512')).toEqual([]);
});

test('a looked-up certificate key matters only where scale.yml fetches with it', () => {
  const vars = {
    etcd_deployment_type: 'kubeadm',
    kube_network_plugin: 'flannel',
    kubeadm_certificate_key: "{{ lookup('password', credentials_dir + '/key.creds') }}",
  };
  const join = joinWorker('scale.yml --limit=cp1,w4');
  const found = (steps, more) =>
    foundIn('newcomer-variables', steps, { vars: { ...vars, ...more } });
  expect(found(join)).toMatchObject([finding('note', 'credentials/')]);
  expect(found(join, { kube_network_plugin: 'calico' })).toEqual([]);
  expect(found(join, { kubeadm_certificate_key: 'ab'.repeat(32) })).toEqual([]);
  expect(found([playbook('cluster.yml'), ...join])).toEqual([]);
});
