const OLD_COREDNS = "coredns_version | replace('v', '') is version('1.7.1', '<')";

/**
 * Our own short forms of the logic that plans depend on: a variable, a pattern that recognises
 * Kubespray's text, and an expression with the same result.
 */
const RESTATEMENTS: [name: string, recognised: RegExp, expression: string][] = [
  ['kube_major_version', /regex_replace|split/, "{{ kube_version.split('.')[:2] | join('.') }}"],
  [
    'etcd_member_name',
    /loop\.index/,
    "{{ 'etcd' ~ (groups.etcd.index(inventory_hostname) + 1) if 'etcd' in group_names else none }}",
  ],
  [
    'kube_override_hostname',
    /'aws'/,
    "{{ none if cloud_provider | default('') == 'aws' else inventory_hostname }}",
  ],
  [
    'loadbalancer_apiserver_localhost',
    /is not defined/,
    '{{ loadbalancer_apiserver is undefined }}',
  ],
  [
    'apiserver_loadbalancer_domain_name',
    /'localhost' if/,
    "{{ loadbalancer_apiserver.address if not loadbalancer_apiserver_localhost else 'localhost' }}",
  ],
  [
    'download_delegate',
    /download_localhost/,
    "{{ 'localhost' if download_localhost else groups.kube_control_plane[0] }}",
  ],
  ['first_kube_control_plane', /\| first/, '{{ groups.kube_control_plane[0] }}'],
  ['peer_with_calico_rr', /calico_rr/, '{{ groups.calico_rr | default([]) != [] }}'],
  [
    'deploy_container_engine',
    /k8s_cluster/,
    "{{ etcd_deployment_type == 'docker' or 'k8s_cluster' in group_names }}",
  ],
  [
    'kube_proxy_deployed',
    /phases_skip/,
    "{{ not ('addon/kube-proxy' in kubeadm_init_phases_skip) }}",
  ],
  [
    'kubeadm_init_phases_skip',
    /replacement \| bool/,
    skippedPhases("['strict', 'true', 'yes', 'on', '1']"),
  ],
  ['kubeadm_init_phases_skip', /== 'strict'/, skippedPhases("['strict']")],
  ['kube_pods_subnets', /ipv6_stack/, joinedStacks('kube_pods_subnet')],
  ['kube_service_subnets', /ipv6_stack/, joinedStacks('kube_service_addresses')],
  ['main_ip', /ipv4_stack/, '{{ (ip if ipv4_stack else ip6) | default(ansible_facts.address) }}'],
  [
    'main_access_ip',
    /ipv4_stack/,
    '{{ (access_ip if ipv4_stack else access_ip6) | default(main_ip) }}',
  ],
  ['containerd_download_url', /'static-' if/, containerdUrl()],
  ['coredns_version', /'v1\.29\.0'/, newerFrom('v1.29.0', 'v1.10.1', 'v1.11.1')],
  ['coredns_version', /'v1\.30\.5'/, newerFrom('v1.30.5', 'v1.11.1', 'v1.11.3')],
  ['coredns_version', /'1\.30\.5'/, newerFrom('1.30.5', '1.11.1', '1.11.3')],
  [
    'coredns_image_repo',
    /coredns/,
    `{{ kube_image_repo }}/{{ '' if ${OLD_COREDNS} else 'coredns/' }}coredns`,
  ],
  [
    'coredns_image_tag',
    /coredns_version/,
    `{{ '' if ${OLD_COREDNS} else 'v' }}{{ coredns_version | replace('v', '') }}`,
  ],
  [
    'kube_vip_image_repo',
    /-iptables/,
    "{{ github_image_repo }}/kube-vip/{{ {'masquerade': 'kube-vip-iptables'}.get(kube_vip_lb_fwdmethod, 'kube-vip') }}",
  ],
];

function containerdUrl(): string {
  const archive = "{{ 'containerd-static' if containerd_static_binary else 'containerd' }}";
  const folder =
    '{{ github_url }}/containerd/containerd/releases/download/v{{ containerd_version }}';
  return `${folder}/${archive}-{{ containerd_version }}-linux-{{ image_arch }}.tar.gz`;
}

function newerFrom(kubeVersion: string, before: string, after: string): string {
  return `{{ '${before}' if kube_version is version('${kubeVersion}', '<') else '${after}' }}`;
}

function joinedStacks(name: string): string {
  return `{{ (${name} ~ (',' ~ ${name}_ipv6 if ipv6_stack else '')) if ipv4_stack else ${name}_ipv6 }}`;
}

/** `ciliumModes` are the values of Cilium's setting that replace kube-proxy. */
function skippedPhases(ciliumModes: string): string {
  const replacesProxy = [
    "'calico': calico_bpf_enabled",
    `'cilium': cilium_kube_proxy_replacement | lower in ${ciliumModes}`,
    "'kube-router': kube_router_run_service_proxy",
  ].join(', ');
  const skips = `kube_proxy_remove | d(false) or {${replacesProxy}}[kube_network_plugin] | d(false)`;
  return `{{ kubeadm_init_phases_skip_default + (['addon/kube-proxy'] if ${skips} else []) }}`;
}

const SYSTEM = /\{\{ (ansible_system|ansible_facts\['system'\]) \| lower \}\}/;
const NEWEST_OF_THE_MINOR = /(\w+_checksums)\['amd64'\].*kube_major_next_version/;

/** `versionsOf` gives the versions in a table of checksums, newest first. */
export function restate(
  name: string,
  text: string,
  versionsOf: (table: string) => string,
): string | undefined {
  if (name.endsWith('_download_url') && SYSTEM.test(text)) return text.replace(SYSTEM, 'linux');
  const table = NEWEST_OF_THE_MINOR.exec(text)?.[1];
  if (table)
    return `{{ '${versionsOf(table)}'.split() | reject('version', kube_major_version ~ '.999', '>') | first }}`;
  return RESTATEMENTS.find(([each, recognised]) => each === name && recognised.test(text))?.[2];
}
