import { expect, test } from 'vitest';
import { finding, foundIn, joinWorker } from '@/test/own-steps';

const found = (vars) => foundIn('virtual-address', joinWorker(), { vars });
const metalLb = (range, enabled = true) => ({
  metallb_enabled: enabled,
  metallb_config: { address_pools: { main: { ip_range: [range] } } },
});
const cilium = (pool) => ({ kube_network_plugin: 'cilium', cilium_loadbalancer_ip_pools: [pool] });

test.each([
  ['block', { kube_vip_enabled: true, kube_vip_address: '198.51.100.4' }],
  ['acknowledge', { loadbalancer_apiserver: { address: '198.51.100.4', port: 6443 } }],
  ['acknowledge', metalLb('198.51.100.4-198.51.100.20')],
  ['acknowledge', metalLb('198.51.100.4/30')],
  ['acknowledge', cilium({ cidrs: ['198.51.100.4/32'] })],
  ['acknowledge', cilium({ ranges: [{ start: '198.51.99.250', stop: '198.51.100.4' }] })],
  ['acknowledge', { kube_pods_subnet: '198.51.0.0/16' }],
])('%s: %j', (severity, vars) => {
  expect(found(vars)).toMatchObject([finding(severity, 'w4 at 198.51.100.4')]);
});

test.each([
  metalLb('198.51.100.5-198.51.100.40'),
  metalLb('2001:db8::/64'),
  metalLb('198.51.100.0/24', false),
  { kube_vip_address: '198.51.100.4' },
])('%j leaves the address free', (vars) => {
  expect(found(vars)).toEqual([]);
});
