// Each plan is kept as text in transcripts/. `vitest -u` rewrites them; review the diff as an operator.
import { expect, test } from 'vitest';
import { add, planFor, remove, replace, STACKED } from '@/test/plans';
import { transcriptOf } from '@/test/transcript';

const FIVE = ['cp1', 'cp2', 'cp3', 'cp4', 'cp5'];
const DEDICATED = { etcd: ['e1', 'e2', 'e3'] };
const BALANCED = { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } };
const twenty = {
  host: 'gpu[01:20]',
  roles: ['worker'],
  groups: ['gpu'],
  vars: { ip: '203.0.113.1' },
};
const dead = (host, ...operations) => ({ operations, unreachable: [host] });

const KUBEADM = { vars: { etcd_deployment_type: 'kubeadm' } };
const LOST = { unreachable: ['cp2', 'cp3'] };
const replaceTheDead = [replace('cp2', 'cp4'), replace('cp3', 'cp5')];
const CEPH = {
  size: 2,
  gate: { run: 'ceph health | grep -q HEALTH_OK', on: 'cp1', wait: 30 },
  before: { run: 'ceph osd set noout', on: 'cp1' },
  after: { run: 'ceph osd unset noout', on: 'cp1' },
};

const FOLDERS = { grow: 'add', shrink: 'remove', rebuild: 'replace', quorum: 'recover' };
const operationOf = (name) => FOLDERS[name.split('-')[0]] ?? name.split('-')[0];

test.each([
  ['add-worker', [add('w4')], {}],
  ['add-twenty-workers', [{ add: twenty }], {}],
  ['add-worker-beside-dead-worker', dead('w2', add('w4')), {}],
  ['add-route-reflector', [add('rr1', ['calico-rr'])], { vars: { cluster_id: '1.0.0.1' } }],
  ['remove-two-workers', [remove('w2'), remove('w3')], {}],
  ['replace-dead-worker', dead('w1', replace('w1', 'w4')), {}],
  ['rebuild-worker', [replace('w1', 'w1')], {}],
  ['add-control-plane-behind-balancer', [add('cp4', ['control-plane'])], { vars: BALANCED }],
  ['replace-first-control-plane', [replace('cp1', 'cp4')], {}],
  [
    'replace-first-with-no-proxy',
    [replace('cp1', 'cp4')],
    { vars: { loadbalancer_apiserver_localhost: false } },
  ],
  ['replace-dead-first-control-plane', dead('cp1', replace('cp1', 'cp4')), {}],
  ['replace-only-control-plane', [replace('cp1', 'cp2')], { controlPlanes: ['cp1'] }],
  [
    'replace-member-on-v2.26',
    [replace('cp3', 'cp4')],
    { tag: 'v2.26.1', vars: { etcd_events_cluster_enabled: true } },
  ],
  ['replace-dedicated-member-on-v2.28', [replace('e3', 'e4')], { tag: 'v2.28.1', ...DEDICATED }],
  [
    'replace-kubeadm-member',
    [replace('cp2', 'cp4')],
    { vars: { etcd_deployment_type: 'kubeadm' } },
  ],
  [
    'rebuild-docker-member',
    [replace('cp2', 'cp2')],
    { vars: { etcd_deployment_type: 'docker', container_manager: 'docker' } },
  ],
  ['grow-one-to-three', [add('cp2', STACKED), add('cp3', STACKED)], { controlPlanes: ['cp1'] }],
  ['shrink-five-to-three', [remove('cp4'), remove('cp5')], { controlPlanes: FIVE }],
  [
    'quorum-lost',
    { operations: [replace('cp3', 'cp4')], unreachable: ['cp2', 'cp3'] },
    { tag: 'v2.31.0' },
  ],
  [
    'maintain-workers-around-ceph',
    {
      operations: [{ maintain: { hosts: 'kube_node', run: 'apt-get -y upgrade', reboot: true } }],
      waves: CEPH,
    },
    {},
  ],
  [
    'maintain-first-control-plane',
    [{ maintain: { hosts: 'cp1', manual: 'Swap the disk', reboot: 'if-required' } }],
    {},
  ],
  ['repair-member', [{ repair: { host: 'cp1' } }], {}],
  ['repair-kubeadm-member', [{ repair: { host: 'cp3' } }], KUBEADM],
  ['roles-worker-to-control-plane', [{ roles: { host: 'w3', roles: ['control-plane'] } }], {}],
  [
    'label-workers',
    [
      {
        label: {
          hosts: 'kube_node',
          labels: { tier: 'batch', old: null },
          taints: ['gpu=true:NoSchedule', 'spot:NoSchedule-'],
        },
      },
    ],
    { vars: { node_labels: { old: 'yes' }, node_taints: ['spot=true:NoSchedule'] } },
  ],
  ['upgrade-with-kubespray', [{ upgrade: { kubeVersion: '1.35.4', kubespray: 'v2.31.0' } }], {}],
  ['renew-control-planes', [{ renew: { hosts: 'cp1,cp2' } }], {}],
  [
    'recover-from-survivor',
    { ...LOST, operations: [{ recover: { from: 'cp1' } }, ...replaceTheDead] },
    {},
  ],
  [
    'recover-kubeadm-from-snapshot',
    [{ recover: { from: 'cp2', snapshot: '/root/etcd.db' } }],
    KUBEADM,
  ],
])('the plan for %s reads as recorded', async (name, change, cluster) => {
  await expect(transcriptOf(planFor(change, cluster))).toMatchFileSnapshot(
    `${operationOf(name)}/transcripts/${name}.txt`,
  );
});
