// What Kubespray fetches, or has the cluster fetch, without listing it among its downloads.
import { orUnknown } from '../variables/jinja/operand';
import type { HostVariables } from './host-variables';
import type { Gap } from './list-format';

const IN_MANIFESTS = 'its manifests name images that are not among Kubespray’s downloads';
const IN_CHART = 'its Helm chart is fetched during the run, and names images of its own';
const IN_TASKS = 'a task installs its packages, which are not in Kubespray’s package list';

const ADD_ONS: [name: string, condition: string, reason: string][] = [
  [
    'Cilium',
    "kube_network_plugin == 'cilium' or cilium_deploy_additionally",
    'where Kubespray installs it from a Helm chart, the chart and the images that only it names',
  ],
  ['the custom network plugin', "kube_network_plugin == 'custom_cni'", IN_MANIFESTS],
  ['Kube-OVN’s gateway', "kube_network_plugin == 'kube-ovn'", IN_MANIFESTS],
  [
    'kubelet-csr-approver',
    'kubelet_csr_approver_enabled | d(kubelet_rotate_server_certificates)',
    IN_CHART,
  ],
  ['Argo CD', 'argocd_enabled', IN_MANIFESTS],
  ['the external cloud controller', 'external_cloud_provider', IN_MANIFESTS],
  ['the Azure disk driver', 'azure_csi_enabled', IN_MANIFESTS],
  ['the Google disk driver', 'gcp_pd_csi_enabled', IN_MANIFESTS],
  ['the UpCloud disk driver', 'upcloud_csi_enabled', IN_MANIFESTS],
  ['the vSphere disk driver', 'vsphere_csi_enabled', IN_MANIFESTS],
  ['the local path provisioner’s helper', 'local_path_provisioner_enabled', IN_MANIFESTS],
  ['the ingress webhook', 'ingress_nginx_enabled and ingress_nginx_webhook_enabled', IN_MANIFESTS],
  ['Node Feature Discovery', 'node_feature_discovery_enabled', IN_MANIFESTS],
  ['the NVIDIA driver', 'nvidia_accelerator_enabled', IN_MANIFESTS],
  ['the scheduler plugins', 'scheduler_plugins_enabled', IN_MANIFESTS],
  ['Docker', "container_manager == 'docker'", IN_TASKS],
  ['WireGuard', "kube_network_plugin == 'calico' and calico_wireguard_enabled", IN_TASKS],
  ['PyYAML, for Helm', "helm_enabled and 'kube_control_plane' in group_names", IN_TASKS],
];

/** A switch that no loaded role defines is off. */
export function unlistedAddOns(host: HostVariables): Gap[] {
  if (!host.isIn('k8s_cluster')) return [];
  return ADD_ONS.filter(
    ([, condition]) => orUnknown(() => host.holds(`{{ ${condition} }}`)) === true,
  ).map(([name, , reason]) => ({ kind: 'add-on', name, reason }));
}
