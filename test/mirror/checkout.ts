export const hex = (letter: string): string => letter.repeat(64);

const DOWNLOADS = `
image_arch: "{{ {'x86_64': 'amd64', 'aarch64': 'arm64'}[ansible_architecture] }}"
dl_k8s_io_url: https://dl.k8s.io
github_url: https://github.com
kube_image_repo: registry.k8s.io
kube_version: 1.34.3
tool_version: 1.17
container_manager: containerd
etcd_deployment_type: host
etcd_image_repo: quay.io/coreos/etcd
etcd_image_tag: v3.5.1
etcd_binary_checksum: sha256:${hex('e')}
pod_infra_image_tag: "3.10"
addon_enabled: false
channel: stable
kubelet_download_url: "{{ dl_k8s_io_url }}/v{{ kube_version }}/{{ image_arch }}/kubelet"
downloads:
  kubelet:
    enabled: true
    url: "{{ kubelet_download_url }}"
    checksum: "{{ kubelet_checksums[image_arch][kube_version] }}"
    groups: [k8s_cluster]
  skopeo:
    enabled: "{{ container_manager == 'crio' }}"
    url: "{{ github_url }}/skopeo"
    sha256: "{{ tool_checksums[image_arch][tool_version] }}"
    groups: [kube_control_plane]
  crds:
    enabled: true
    url: "{{ github_url }}/crds.yaml"
    checksum: "{{ lookup('vars', channel + '_checksum') }}"
    groups: [kube_control_plane]
  etcd:
    enabled: true
    container: "{{ etcd_deployment_type != 'host' }}"
    url: "{{ github_url }}/etcd.tar.gz"
    checksum: "{{ etcd_binary_checksum if etcd_deployment_type == 'host' else none }}"
    repo: "{{ etcd_image_repo }}"
    tag: "{{ etcd_image_tag }}"
    groups: [etcd]
  pod_infra:
    { enabled: true, container: true, repo: "{{ kube_image_repo }}/pause", tag: "{{ pod_infra_image_tag }}", groups: [k8s_cluster] }
  addon:
    { enabled: "{{ addon_enabled }}", container: true, repo: example.com/addon, tag: v1, groups: [kube_node] }
`;

const CHECKSUMS = `
kubelet_checksums:
  amd64: { 1.34.3: "sha256:${hex('a')}" }
  arm64: { 1.34.3: "sha256:${hex('b')}" }
tool_checksums:
  amd64: { 1.17: ${hex('c')} }
stable_checksum: sha256:${hex('d')}
`;

const PACKAGES = `
pkgs:
  curl: []
  apparmor: ["{{ ansible_os_family == 'Debian' }}"]
  nss: ["{{ ansible_os_family == 'RedHat' }}", "{{ 'kube_control_plane' in group_names }}"]
`;

/** Shaped like Kubespray's, with a few downloads of its own. */
export const SMALL_CHECKOUT = {
  'galaxy.yml': 'version: 2.30.0\n',
  'roles/kubespray_defaults/defaults/main/download.yml': DOWNLOADS,
  'roles/kubespray_defaults/vars/main/checksums.yml': CHECKSUMS,
  'roles/system_packages/vars/main.yml': PACKAGES,
};
