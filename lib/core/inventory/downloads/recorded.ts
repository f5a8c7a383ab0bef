// Kubespray's variables without a checkout, for the planner: those recorded for a release, and
// our own table of its downloads. lab/mirror-downloads.test.ts compares that with a checkout.
import type { Release, Value, ValueMap } from '../../model';
import { cached } from '../files/collections';
import type { VariableKind } from '../releases/variable-record';
import { releaseAssignments } from '../variables/precedence';
import type { KubesprayVariables } from './checkout';

/** Entries of `downloads`, with the condition and the group that they share. */
type Row = [names: string, condition: string, group?: string];

const CONTROL_PLANES = 'kube_control_plane';
const WORKERS = 'kube_node';
const plugin = (name: string): string => `kube_network_plugin == '${name}'`;
const runtime = (name: string): string => `container_manager == '${name}'`;
const proxy = (type: string): string =>
  `loadbalancer_apiserver_localhost and loadbalancer_apiserver_type == '${type}'`;
const CILIUM = `${plugin('cilium')} or cilium_deploy_additionally | d(false)`;
const COREDNS = "dns_mode.startswith('coredns')";

const FILES: Row[] = [
  ['kubelet kubeadm cni crictl', 'true'],
  ['kubectl', 'true', CONTROL_PLANES],
  ['containerd runc nerdctl', runtime('containerd')],
  ['crio skopeo', runtime('crio')],
  ['cri_dockerd', runtime('docker')],
  ['crun', 'crun_enabled'],
  ['youki', 'youki_enabled'],
  ['kata_containers', 'kata_containers_enabled'],
  ['gvisor_runsc gvisor_containerd_shim_runsc', 'gvisor_enabled'],
  ['calicoctl', plugin('calico')],
  ['calico_crds', `${plugin('calico')} and calico_datastore == 'kdd'`, CONTROL_PLANES],
  ['ciliumcli', CILIUM],
  ['helm', 'helm_enabled', CONTROL_PLANES],
  ['krew', 'krew_enabled', CONTROL_PLANES],
  ['yq', 'argocd_enabled', CONTROL_PLANES],
  ['gateway_api_crds', 'gateway_api_enabled', CONTROL_PLANES],
  ['prometheus_operator_crds', 'prometheus_operator_crds_enabled', CONTROL_PLANES],
];

const IMAGES: Row[] = [
  ['pod_infra', 'true'],
  ['nginx', proxy('nginx'), WORKERS],
  ['haproxy', proxy('haproxy'), WORKERS],
  ['kube_vip', 'kube_vip_enabled', CONTROL_PLANES],
  ['coredns', COREDNS],
  ['dnsautoscaler', `${COREDNS} and enable_dns_autoscaler`, CONTROL_PLANES],
  ['nodelocaldns', 'enable_nodelocaldns'],
  ['calico_node calico_cni calico_flexvol', plugin('calico')],
  ['calico_policy', `${plugin('calico')} and enable_network_policy`],
  ['calico_typha', 'typha_enabled'],
  ['calico_apiserver', 'calico_apiserver_enabled'],
  ['cilium cilium_operator', CILIUM],
  ['cilium_certgen cilium_envoy', plugin('cilium')],
  ['cilium_hubble_relay cilium_hubble_ui cilium_hubble_ui_backend', 'cilium_enable_hubble'],
  ['cilium_hubble_certgen cilium_hubble_envoy', 'cilium_enable_hubble'],
  ['flannel flannel_init', plugin('flannel')],
  ['kube_ovn_container', plugin('kube-ovn')],
  ['kube_router', plugin('kube-router')],
  ['weave_kube weave_npc', plugin('weave')],
  ['multus', 'kube_network_plugin_multus'],
  ['netcheck_agent netcheck_server', 'deploy_netchecker'],
  ['metrics_server', 'metrics_server_enabled', CONTROL_PLANES],
  ['dashboard dashboard_metrics_scraper', 'dashboard_enabled', CONTROL_PLANES],
  ['metallb_controller', 'metallb_enabled', CONTROL_PLANES],
  ['metallb_speaker', 'metallb_speaker_enabled', CONTROL_PLANES],
  ['registry', 'registry_enabled', WORKERS],
  ['local_volume_provisioner', 'local_volume_provisioner_enabled', WORKERS],
  ['local_path_provisioner', 'local_path_provisioner_enabled', WORKERS],
  ['cephfs_provisioner', 'cephfs_provisioner_enabled', WORKERS],
  ['rbd_provisioner', 'rbd_provisioner_enabled', WORKERS],
  ['ingress_nginx_controller', 'ingress_nginx_enabled', WORKERS],
  ['alb_ingress', 'ingress_alb_enabled', WORKERS],
  [
    'cert_manager_controller cert_manager_cainjector cert_manager_webhook',
    'cert_manager_enabled',
    WORKERS,
  ],
  [
    'csi_attacher csi_provisioner csi_snapshotter csi_resizer csi_node_driver_registrar',
    'cinder_csi_enabled or aws_ebs_csi_enabled',
    WORKERS,
  ],
  ['snapshot_controller', 'csi_snapshot_controller_enabled', WORKERS],
  ['cinder_csi_plugin', 'cinder_csi_enabled', WORKERS],
  ['aws_ebs_csi_plugin', 'aws_ebs_csi_enabled', WORKERS],
];

/** A release that lacks an entry's variables lacks the entry. */
function downloadsTable(isDefined: (name: string) => boolean): ValueMap {
  const reference = (...names: string[]): string | undefined => {
    const name = names.find(isDefined);
    return name && `{{ ${name} }}`;
  };
  const fileFields = (name: string): Record<string, Value | undefined> => ({
    url: reference(`${name}_download_url`),
  });
  const imageFields = (name: string): Record<string, Value | undefined> => {
    const family = name.split('_')[0];
    return {
      container: true,
      repo: reference(`${name}_image_repo`, `${name}_repo`),
      tag: reference(
        `${name}_image_tag`,
        `${name}_tag`,
        `${family}_image_tag`,
        `${family}_version`,
      ),
    };
  };

  const table: ValueMap = new Map();
  const add = (name: string, fields: Record<string, Value | undefined>): void => {
    if (Object.values(fields).includes(undefined)) return;
    table.set(name, new Map(Object.entries(fields)) as ValueMap);
  };
  for (const [rows, fieldsOf] of [
    [FILES, fileFields],
    [IMAGES, imageFields],
  ] as const) {
    for (const [names, condition, group = 'k8s_cluster'] of rows) {
      for (const name of names.split(' '))
        add(name, { ...fieldsOf(name), enabled: `{{ ${condition} }}`, groups: [group] });
    }
  }
  add('etcd', {
    ...fileFields('etcd'),
    ...imageFields('etcd'),
    container: "{{ etcd_deployment_type != 'host' }}",
    enabled: true,
    groups: ['etcd'],
  });
  return table;
}

export const recordedVariables = cached((release: Release): KubesprayVariables => {
  const recorded = (kind: VariableKind, name: string): Value | undefined => {
    const [assignment] = releaseAssignments(release, kind, name);
    return assignment?.upstreamText === 'not-recorded' ? undefined : assignment?.raw;
  };
  const downloads = downloadsTable(
    (name) => releaseAssignments(release, 'role-defaults', name).length > 0,
  );
  const own = new Map<string, Value>([
    ['downloads', downloads],
    [
      'host_architecture',
      '{{ _host_architecture_groups.get(ansible_architecture, ansible_architecture) }}',
    ],
  ]);
  return {
    defaultOf: (name) => own.get(name) ?? recorded('role-defaults', name),
    constantOf: (name) => recorded('role-vars', name),
  };
});
