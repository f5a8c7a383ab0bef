import { expect, test } from 'vitest';
import { checkWith, HEALTHY } from '@/test/evidence';
import { inventoryFrom } from '@/test/inventory';
import { clusterFiles } from '@/test/plans';
import { findRelease } from '../releases';
import { describeCluster } from './index';

const BEHIND_NAT = { cp1: { ip: undefined, access_ip: '203.0.113.11' } };
const KUBEADM = { etcd_deployment_type: 'kubeadm' };

const machineOf = (cluster) =>
  describeCluster(inventoryFrom(clusterFiles(cluster)), findRelease('v2.30.0')).machine('cp1');

test('access_ip is dialled, and says nothing of what the host binds to', () => {
  expect(machineOf({ hostVars: BEHIND_NAT })).toMatchObject({
    address: '203.0.113.11',
    peerAddress: '203.0.113.11',
    bindAddress: null,
  });
  expect(machineOf({ hostVars: BEHIND_NAT, vars: KUBEADM }).peerAddress).toBeNull();
});

test('such a host’s Node and member are found at its own address, which is no drift', () => {
  expect(checkWith(HEALTHY, { hostVars: BEHIND_NAT, vars: KUBEADM }).live.drift).toEqual([]);
});
