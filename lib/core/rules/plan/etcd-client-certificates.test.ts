import { expect, test } from 'vitest';
import { FACTS, finding, foundIn, joinWorker } from '@/test/own-steps';
import { hosts, playbook } from '@/test/plans';

const MOVED = { controlPlanes: ['cp2', 'cp3', 'cp1'] };
const LIMITED = playbook('cluster.yml --limit=etcd,kube_control_plane');
const found = (steps, plugin = 'cilium', layout = {}) =>
  foundIn('etcd-client-certificates', steps, { vars: { kube_network_plugin: plugin }, ...layout });

test.each(['cilium', 'flannel'])(
  'with %s a limited run reads the workers’ certificates',
  (plugin) => {
    expect(found([hosts(MOVED), FACTS, LIMITED], plugin)).toMatchObject([
      finding('acknowledge', 'certificates of w1, w2 and w3 from cp2'),
    ]);
  },
);

test('a worker cannot get a certificate from a host that has never issued one', () => {
  expect(found(joinWorker(undefined, MOVED))).toMatchObject([
    finding('acknowledge', 'openssl.conf'),
  ]);
});

test.each([
  ['the first host stays', [FACTS, LIMITED]],
  ['a run under the old first host copied them', [FACTS, LIMITED, hosts(MOVED), LIMITED]],
  ['a full run came first', [hosts(MOVED), playbook('cluster.yml --tags=etcd'), LIMITED]],
  ['the etcd role is skipped', [hosts(MOVED), playbook('cluster.yml -l cp2,cp3 --skip-tags=etcd')]],
])('nothing is amiss where %s', (_, steps) => {
  expect(found(steps)).toEqual([]);
});

test('Calico needs none, and a group built at run time hides the workers', () => {
  expect(found([hosts(MOVED), FACTS, LIMITED], 'calico')).toEqual([]);
  const bare = { clusterGroup: false };
  expect(found([hosts({ ...MOVED, ...bare }), FACTS, LIMITED], 'cilium', bare)).toEqual([]);
});
