import { expect, test } from 'vitest';
import { findRelease, RELEASES } from '@/lib/core/inventory';
import { VALIDATION_FACTS } from '@/lib/core/inventory/releases/validations';
import { CLUSTER_GROUP, ENCRYPTED_FILE, SMALL_CLUSTER, viewOf } from '@/test/variables';
import { CHECKS, failedValidations } from './index';

function failures(settings: string, tag = 'v2.30.0', files: Record<string, string> = {}) {
  const all = {
    'hosts.ini': SMALL_CLUSTER + CLUSTER_GROUP,
    'group_vars/all/all.yml': `{${settings}}`,
    ...files,
  };
  return failedValidations(viewOf(all, tag), findRelease(tag));
}

const CILIUM = 'kube_network_plugin: cilium, kube_owner: root';
const KUBE_VIP = 'kube_vip_enabled: true, kube_vip_arp_enabled: true';

/** Settings, a tag that refuses them, what the message says, and a tag that accepts them. */
const REFUSED = [
  ['kube_network_plugin: weave', 'v2.29.0', '"weave"', 'v2.28.1'],
  ['kube_proxy_mode: nftables', 'v2.27.1', '"nftables"', 'v2.28.0'],
  ['cloud_provider: aws', 'v2.27.0', 'only "external"', 'v2.26.1'],
  ['cloud_provider: external, external_cloud_provider: manual', 'v2.27.0', '"manual"', 'v2.27.1'],
  ['helm_enabled: "true"', 'v2.30.0', 'not a real boolean'],
  ['etcd_kubeadm_enabled: false', 'v2.28.0', 'is set', 'v2.27.1'],
  ['kubelet_static_pod_path: /x', 'v2.31.0', 'is set', 'v2.30.0'],
  ['helm_version: v3.16.4', 'v2.28.1', 'starts with "v"', 'v2.27.1'],
  ['kube_network_plugin: flannel, kube_network_node_prefix: 26', 'v2.30.0', '2^(32 − 26) − 2 = 62'],
  ['dashboard_enabled: true, authorization_modes: [Node]', 'v2.30.0', 'RBAC', 'v2.31.0'],
  ['cloud_provider: oci, authorization_modes: [Node]', 'v2.26.0', 'RBAC'],
  ['kube_pods_subnet: 10.233.64.0', 'v2.30.0', 'not a network'],
  ['kube_pods_subnet: 10.233.65.0/18', 'v2.31.0', 'first address', 'v2.32.0'],
  ['kube_service_addresses: 10.233.0.0/16', 'v2.30.0', 'lies within'],
  ['etcd_deployment_type: docker', 'v2.30.0', 'container_manager is not'],
  ['download_localhost: true', 'v2.30.0', 'without download_run_once'],
  ['kata_containers_enabled: true, container_manager: docker', 'v2.30.0', 'kata'],
  ['gvisor_enabled: true, container_manager: crio', 'v2.30.0', 'gvisor'],
  ['containerd_version: 1.2.0', 'v2.30.0', 'minimum of 1.3.7'],
  ['kube_external_ca_mode: true, auto_renew_certificates: true', 'v2.30.0', 'both on'],
  ['kube_apiserver_enable_admission_plugins: ["A,B"]', 'v2.27.1', 'several plugins', 'v2.28.0'],
  ['calico_ipip_mode: Always', 'v2.30.0', 'both on'],
  ['cloud_provider: azure, calico_vxlan_mode: Never', 'v2.26.0', 'Azure'],
  ['calico_version: 3.30.6', 'v2.29.1', 'no checksum', 'v2.30.0'],
  ['peer_with_calico_rr: true', 'v2.30.0', 'cluster_id'],
  ['calico_pool_name: a b', 'v2.30.0', 'not a valid name'],
  ['typha_enabled: true, calico_datastore: etcd', 'v2.30.0', 'not kdd'],
  ['ipv6_stack: true, calico_ipip_mode_ipv6: Always', 'v2.30.0', 'IPv6'],
  ['kube_network_plugin: cilium', 'v2.32.0', 'needs root', 'v2.31.0'],
  [`${CILIUM}, cilium_encryption_enabled: true`, 'v2.30.0', 'cilium_ipsec_key'],
  [`${CILIUM}, cilium_cluster_id: 256`, 'v2.30.0', 'is 256'],
  [`${CILIUM}, cilium_version: 1.14.0`, 'v2.30.0', 'minimum of 1.15', 'v2.27.1'],
  [`${CILIUM}, cilium_hubble_event_buffer_capacity: 4096`, 'v2.26.0', 'power of two', 'v2.25.1'],
  [
    `${CILIUM}, cilium_version: 1.19.3, cilium_gateway_api_enabled: true, gateway_api_enabled: true`,
    'v2.32.0',
    'Gateway',
    'v2.31.0',
  ],
  ['kube_network_plugin: custom_cni', 'v2.30.0', 'no manifests'],
  [`${KUBE_VIP}, kube_proxy_remove: true`, 'v2.31.0', 'strict_arp', 'v2.32.0'],
  [KUBE_VIP, 'v2.32.0', 'strict_arp'],
  [
    'kube_vip_enabled: true, kube_vip_bgp_enabled: true, kube_vip_bgp_sourceip: 192.0.2.1, kube_vip_bgp_sourceif: eth0',
    'v2.31.0',
    'both set',
    'v2.30.0',
  ],
];

test.each(REFUSED)('%s is refused by %s', (settings, tag, message, acceptedBy?: string) => {
  expect(failures(settings, tag)).toMatchObject([{ message: expect.stringContaining(message) }]);
  if (acceptedBy) expect(failures(settings, acceptedBy)).toEqual([]);
});

test.each(RELEASES.map(({ tag }) => tag))(
  'the defaults of %s pass with each common plugin',
  (tag) => {
    expect(
      ['', CILIUM, 'kube_network_plugin: flannel'].flatMap((settings) => failures(settings, tag)),
    ).toEqual([]);
  },
);

test('a failure says where it stops the run and whether ignore_assert_errors skips it', () => {
  expect(failures('kube_network_plugin: x', 'v2.27.1')).toMatchObject([
    { stage: 'preinstall', ignorable: true, at: { line: 1 } },
  ]);
  expect(failures('kube_network_plugin: x', 'v2.28.0')).toMatchObject([
    { stage: 'validate-inventory', ignorable: false },
  ]);
  expect(failures(KUBE_VIP)).toMatchObject([{ stage: 'node', hosts: ['cp1'] }]);
});

test('a setting of one host, or one made from its name, fails only there', () => {
  expect(failures('', 'v2.30.0', { 'host_vars/w2.yml': 'dns_mode: x' })).toMatchObject([
    { hosts: ['w2'] },
  ]);
  expect(failures(`dns_mode: "{{ 'x' if inventory_hostname == 'w2' else 'none' }}"`)).toMatchObject(
    [{ hosts: ['w2'] }],
  );
});

test('an unknown value fails nothing', () => {
  expect(failures('dns_mode: "{{ ansible_local.mode }}"')).toEqual([]);
  expect(
    failures(`${CILIUM}, cilium_encryption_enabled: true`, 'v2.30.0', {
      'group_vars/all/vault.yml': ENCRYPTED_FILE,
    }),
  ).toEqual([]);
});

test('every recorded validation has a check, but for the one that kube-version reports', () => {
  expect(VALIDATION_FACTS.map(({ check }) => check).filter((check) => !CHECKS[check])).toEqual([
    'version-has-checksum',
  ]);
});
