// Which of Kubespray's own validations each tag has. The checks themselves are with the rules.
import type { Release } from '../../model';
import { RELEASES } from './catalogue';

export type ValidationStage = 'validate-inventory' | 'preinstall' | 'network-plugin' | 'node';

const PREINSTALL = 'roles/kubernetes/preinstall/tasks/0040-verify-settings.yml';
const VALIDATE_INVENTORY = 'roles/validate_inventory/tasks/main.yml';

export interface Place {
  file: string;
  stage: ValidationStage;
  /** `ignore_assert_errors` skips the whole file. */
  ignorable?: boolean;
}

const PLACES = {
  preinstall: { file: PREINSTALL, stage: 'preinstall' },
  calico: {
    file: 'roles/network_plugin/calico/tasks/check.yml',
    stage: 'preinstall',
    ignorable: true,
  },
  cilium: { file: 'roles/network_plugin/cilium/tasks/check.yml', stage: 'network-plugin' },
  'custom-cni': { file: 'roles/network_plugin/custom_cni/tasks/main.yml', stage: 'network-plugin' },
  'kube-vip': { file: 'roles/kubernetes/node/tasks/loadbalancer/kube-vip.yml', stage: 'node' },
} satisfies Record<string, Place>;

export interface ValidationFact {
  check: string;
  /** The variable that it judges. */
  variable: string;
  /** Left out for the general checks, which moved from preinstall to a role of their own. */
  place?: keyof typeof PLACES;
  /** Finds the upstream task. Without it, the variable's name and `allowed` do. */
  marker?: RegExp;
  allowed?: string[];
  since?: string;
  until?: string;
  ignorable?: boolean;
}

type Details = Omit<ValidationFact, 'check' | 'variable'>;

function fact(check: string, variable: string, details: Details = {}): ValidationFact {
  return { check, variable, ...details };
}

function choice(variable: string, allowed: string, details: Details = {}): ValidationFact {
  return fact('choice', variable, { allowed: allowed.split(' '), ...details });
}

function each(check: string, variables: string, details: Details): ValidationFact[] {
  return variables.split(/\s+/).map((variable) => fact(check, variable, details));
}

const ignorable = true;
const calico = { place: 'calico' } as const;
const cilium = { place: 'cilium' } as const;
const PLUGINS = 'calico flannel cloud cilium cni kube-ovn kube-router macvlan custom_cni';
const CLOUDS = 'hcloud huaweicloud oci openstack vsphere';
const BARE_VERSIONS = `argocd aws_ebs_csi_plugin azure_csi_plugin calico calico_apiserver calico_ctl
  calico_typha cert_manager cilium_cli cilium cinder_csi_plugin cni dnsautoscaler flannel_cni flannel
  gateway_api gcp_pd_csi_plugin helm kube_ovn kube_router kube_vip local_path_provisioner
  local_volume_provisioner metallb metrics_server multus netcheck runc skopeo yq etcd pod_infra`;
const V2_28 = { since: 'v2.28.0', until: 'v2.28.1' };

export const VALIDATION_FACTS: readonly ValidationFact[] = [
  choice('kube_network_plugin', `${PLUGINS} weave`, { until: 'v2.26.1', ignorable }),
  choice('kube_network_plugin', `${PLUGINS} weave none`, {
    since: 'v2.27.0',
    until: 'v2.27.1',
    ignorable,
  }),
  choice('kube_network_plugin', `${PLUGINS} weave none`, V2_28),
  choice('kube_network_plugin', `${PLUGINS} none`, { since: 'v2.29.0' }),
  choice('dns_mode', 'coredns coredns_dual manual none'),
  choice('kube_proxy_mode', 'iptables ipvs', { until: 'v2.27.1' }),
  choice('kube_proxy_mode', 'iptables ipvs nftables', { since: 'v2.28.0' }),
  choice('cert_management', 'script none'),
  choice('resolvconf_mode', 'docker_dns host_resolvconf none'),
  choice('etcd_deployment_type', 'host docker kubeadm'),
  choice('container_manager', 'docker crio containerd'),
  choice('cloud_provider', 'gce aws azure openstack vsphere oci external', {
    until: 'v2.26.1',
    ignorable,
  }),
  fact('external-or-none', 'cloud_provider', {
    since: 'v2.27.0',
    marker: /that: cloud_provider (== |in \["", )'external'/,
    ignorable,
  }),
  choice('external_cloud_provider', CLOUDS, { since: 'v2.27.0', until: 'v2.27.0', ignorable }),
  choice('external_cloud_provider', `${CLOUDS} manual`, { since: 'v2.27.1', ignorable }),
  ...each(
    'boolean',
    'download_run_once download_always_pull helm_enabled openstack_lbaas_enabled',
    { marker: /type_debug/, ignorable },
  ),
  fact('boolean', 'deploy_netchecker', { until: 'v2.30.0', ignorable }),
  fact('pods-per-node', 'kubelet_max_pods', { ignorable }),
  fact('dashboard-rbac', 'dashboard_enabled', { until: 'v2.30.0', ignorable }),
  fact('oci-rbac', 'cloud_provider', { until: 'v2.26.1', marker: /== "oci"/, ignorable }),
  ...each('network', 'kube_service_addresses kube_pods_subnet', {}),
  ...each('network-start', 'kube_service_addresses kube_pods_subnet', {
    until: 'v2.31.0',
    marker: /- kube_pods_subnet \| \S+\('net'\)$/m,
  }),
  fact('separate-networks', 'kube_pods_subnet', { marker: /ipaddr\(kube_service_addresses\)/ }),
  ...each('network', 'kube_service_addresses_ipv6 kube_pods_subnet_ipv6', { since: 'v2.28.0' }),
  ...each('network-start', 'kube_service_addresses_ipv6 kube_pods_subnet_ipv6', {
    since: 'v2.28.0',
  }),
  fact('separate-networks', 'kube_pods_subnet_ipv6', { since: 'v2.28.0' }),
  fact('docker-etcd', 'etcd_deployment_type', { marker: /in \['host', 'kubeadm'\]/ }),
  fact('local-download', 'download_localhost', { marker: /that: download_run_once/ }),
  fact('kata-runtime', 'kata_containers_enabled'),
  fact('gvisor-runtime', 'gvisor_enabled'),
  fact('containerd-minimum', 'containerd_version'),
  fact('external-ca-renewal', 'auto_renew_certificates', { ignorable }),
  fact('plugin-list', 'kube_apiserver_enable_admission_plugins', { until: 'v2.27.1' }),
  fact('removed', 'containerd_config', { until: 'v2.27.1', ignorable }),
  fact('removed', 'etcd_kubeadm_enabled', {
    ...V2_28,
    marker: /that: etcd_kubeadm_enabled is not defined/,
  }),
  fact('removed', 'kubelet_static_pod_path', { since: 'v2.31.0' }),
  fact('removed', 'eviction_hard_control_plane', { since: 'v2.32.0' }),
  ...each('bare-version', BARE_VERSIONS.replace(/\w+/g, '$&_version'), {
    ...V2_28,
    marker: /startswith\('v'\)/,
  }),
  fact('version-has-checksum', 'kube_version', {
    since: 'v2.31.0',
    marker: /in kubelet_checksums/,
  }),
  fact('cilium-owner', 'kube_owner', { place: 'preinstall', since: 'v2.32.0', ignorable }),

  ...each('removed', 'ipip ipip_mode calcio_ipam_autoallocateblocks', calico),
  choice('calico_network_backend', 'bird vxlan none', calico),
  choice('calico_ipip_mode', 'Always CrossSubnet Never', calico),
  choice('calico_vxlan_mode', 'Always CrossSubnet Never', calico),
  fact('one-encapsulation', 'calico_ipip_mode', calico),
  fact('azure-vxlan', 'cloud_provider', { ...calico, until: 'v2.26.1' }),
  fact('calico-version', 'calico_version', calico),
  fact('reflector-id', 'cluster_id', calico),
  fact('pool-name', 'calico_pool_name', calico),
  ...each('needs-kdd', 'calico_apiserver_enabled typha_enabled', calico),
  fact('no-ipv6-ipip', 'calico_ipip_mode_ipv6', calico),

  choice('cilium_identity_allocation_mode', 'crd kvstore', cilium),
  choice('cilium_encryption_type', 'ipsec wireguard', cilium),
  fact('ipsec-key', 'cilium_ipsec_key', cilium),
  fact('cluster-id-range', 'cilium_cluster_id', cilium),
  fact('cilium-minimum', 'cilium_version', cilium),
  fact('hubble-buffer', 'cilium_hubble_event_buffer_capacity', { ...cilium, since: 'v2.26.0' }),
  fact('gateway-api', 'cilium_gateway_api_enabled', { ...cilium, since: 'v2.32.0' }),
  fact('custom-manifests', 'custom_cni_manifests', { place: 'custom-cni' }),

  fact('strict-arp', 'kube_proxy_strict_arp', {
    place: 'kube-vip',
    until: 'v2.31.0',
    marker: /strict_arp\n\s+- kube_vip_arp_enabled/,
  }),
  fact('strict-arp-with-proxy', 'kube_proxy_strict_arp', {
    place: 'kube-vip',
    since: 'v2.32.0',
    marker: /not kube_proxy_remove/,
  }),
  fact('one-bgp-source', 'kube_vip_bgp_sourceip', { place: 'kube-vip', since: 'v2.31.0' }),
];

export function placeOf({ place }: ValidationFact, release: Release): Place {
  if (place) return PLACES[place];
  return release.behaviour.evenEtcdAssert === 'preinstall'
    ? PLACES.preinstall
    : { file: VALIDATE_INVENTORY, stage: 'validate-inventory' };
}

export function validationsOf(release: Release): ValidationFact[] {
  const position = (tag: string): number => RELEASES.findIndex((each) => each.tag === tag);
  const here = position(release.tag);
  return VALIDATION_FACTS.filter(
    ({ since, until }) =>
      (!since || position(since) <= here) && (!until || here <= position(until)),
  );
}
