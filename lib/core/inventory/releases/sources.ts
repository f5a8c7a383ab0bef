// Where each fact about a release stands in Kubespray, and how to read it from there.
import type { Behaviour } from '../../model';

export interface FactSource<Fact> {
  /** Every path that it has had. A tag has only some of them. */
  paths: string[];
  /** Is given those files' text, joined. Undefined if the text is not recognised. */
  read(text: string): Fact | undefined;
}

/** The fact whose pattern is the first to match. */
function firstOf<Fact>(paths: string[], ...cases: [Fact, RegExp][]): FactSource<Fact> {
  return { paths, read: (text) => cases.find(([, pattern]) => pattern.test(text))?.[0] };
}

/** True where `sign` is found; false where only `context` is, which shows that the file is right. */
function presence(paths: string[], sign: RegExp, context: RegExp): FactSource<boolean> {
  return firstOf(paths, [true, sign], [false, context]);
}

function captured(path: string, pattern: RegExp): FactSource<string> {
  return { paths: [path], read: (text) => pattern.exec(text)?.[1] };
}

const ANSIBLE_VERSION = 'playbooks/ansible_version.yml';
const PREINSTALL = 'roles/kubernetes/preinstall/tasks/0040-verify-settings.yml';
const CONTROL_PLANE = 'roles/kubernetes/control-plane/tasks';
const REMOVE_MEMBER = 'roles/remove-node/remove-etcd-node/tasks/main.yml';
const CILIUM = 'roles/network_plugin/cilium';
const DEFAULTS = [
  'roles/kubespray_defaults/defaults/main/main.yml',
  'roles/kubespray-defaults/defaults/main/main.yml',
];

export const BEHAVIOUR_SOURCES: { [Field in keyof Behaviour]: FactSource<Behaviour[Field]> } = {
  buildsClusterGroup: presence(
    ['playbooks/boilerplate.yml', 'roles/dynamic_groups/tasks/main.yml'],
    /k8s_cluster:\s+- kube_node\s+- kube_control_plane\s+- calico_rr\n\s+group_by/,
    /hosts: k8s-cluster/,
  ),
  factsPlaybookValidates: presence(
    ['playbooks/facts.yml'],
    /import_playbook: boilerplate/,
    /hosts:/,
  ),
  evenEtcdAssert: firstOf(
    [PREINSTALL, 'roles/validate_inventory/tasks/main.yml'],
    ['validate-inventory', /groups\.get\('etcd', .*divisibleby 2\n\s+run_once/],
    ['preinstall', /groups\.etcd .*divisibleby 2/],
  ),
  assertsFactCache: presence([PREINSTALL], /ansible_limit is defined/, /assert:/),
  limitHidesAddresses: presence(
    ['roles/kubespray-defaults/tasks/fallback_ips.yml', ...DEFAULTS],
    /set search_hosts = \(ansible_play_hosts_all/,
    /kube_config_dir:/,
  ),
  removalWithoutNode: firstOf(
    ['playbooks/remove_node.yml'],
    ['refused', /- node is defined/],
    ['resets-workers', /node \| default\('kube_node'\)/],
  ),
  throttlesEtcdRestarts: presence(
    ['roles/etcd/handlers/main.yml'],
    /throttle: .*length \/\/ 2/,
    /Reload etcd|Restart etcd/i,
  ),
  memberLookup: firstOf(
    [REMOVE_MEMBER],
    ['peer-url', /peerURLs.*etcd_peer_url/],
    ['ip-word', /grep -w \{\{ node_ip/],
    ['ip-substring', /grep \{\{ node_ip/],
    ['ip-exact', /- ip is not defined[^]*'\/\/' \+ node_ip/],
    ['node-then-ip', /get nodes[^]*'\/\/' \+ node_ip/],
  ),
  memberNotFound: firstOf(
    [REMOVE_MEMBER],
    ['skipped', /etcd_member_id\.stdout \| length > 0|when: etcd_removed_nodes != \[\]/],
    ['fails', /\)\)\[0\]/],
  ),
  upgradeRefreshesEtcdServers: presence(
    [`${CONTROL_PLANE}/kubeadm-upgrade.yml`],
    /init phase control-plane all|upgrade apply.*(\n\s+--.*)*\n\s+--config=/,
    /upgrade apply/,
  ),
  firstControlPlane: firstOf(
    [`${CONTROL_PLANE}/define-first-kube-control.yml`, ...DEFAULTS],
    ['first-listed-node', /first_kube_control_plane: .*joined_control_planes/],
    ['first-in-inventory', /^first_kube_control_plane: .*\| first/m],
  ),
  waitsForAllControlPlanes: presence(
    [`${CONTROL_PLANE}/kubeadm-secondary.yml`],
    /control_plane_node_become_ready_tries/,
    /kubeadm join/,
  ),
  ciliumNeedsEtcd: firstOf(
    ['roles/kubernetes/kubeadm/tasks/main.yml'],
    ['unless-crd', /cilium_identity_allocation_mode != 'crd'/],
    ['always', /kube_network_plugin in \[.*"cilium"/],
  ),
  hasUnderscorePlaybooks: { paths: ['remove_node.yml', 'upgrade_cluster.yml'], read: Boolean },
  hasInternalFacts: { paths: ['playbooks/internal_facts.yml'], read: Boolean },
  scaleSharesEtcdPlays: presence(['playbooks/scale.yml'], /install_etcd\.yml/, /hosts: kube_node/),
  // This comes with ansible-core 2.19, not with any task.
  strictConditionals: presence(
    [ANSIBLE_VERSION],
    /minimal_ansible_version: 2\.(19|[2-9]\d)/,
    /minimal_ansible_version/,
  ),
  controlPlaneTag: firstOf(
    ['playbooks/cluster.yml'],
    ['master', /kubernetes\/control-plane, tags: master/],
    ['control-plane', /kubernetes\/control-plane, tags: control-plane/],
  ),
  repointsOwnKubeconfigs: { paths: [`${CONTROL_PLANE}/kubeadm-fix-apiserver.yml`], read: Boolean },
  ciliumCopiesApiAddress: presence(
    [`${CILIUM}/templates/values.yaml.j2`, `${CILIUM}/tasks/main.yml`],
    /k8sServiceHost: "auto"/,
    /Cilium/,
  ),
  installsEtcdBeforeDownload: presence(
    ['roles/etcd/tasks/main.yml'],
    /install_\{\{[^]*name: etcdctl_etcdutl/,
    /name: etcdctl_etcdutl/,
  ),
  readsKeyFromInventoryFirst: presence(
    [`${CONTROL_PLANE}/kubeadm-secondary.yml`],
    /hostvars\[groups\['kube_control_plane'\]\[0\]\]\['kubeadm_upload_cert'\]/,
    /kubeadm_upload_cert/,
  ),
  quotesInitialCluster: presence(
    ['roles/etcd/tasks/join_etcd_member.yml'],
    /\}\}="https:/,
    /etcd_peer_addresses/,
  ),
  startsEventsMemberEarly: firstOf(
    ['roles/etcd/tasks/configure.yml'],
    [true, /ignore_errors: "\{\{ etcd_events_cluster_is_healthy\.rc != 0/],
    [false, /ignore_errors: "\{\{ etcd_events_cluster_is_healthy\.rc == 0/],
  ),
  hardeningNeedsAllHosts: firstOf(
    ['roles/network_facts/tasks/main.yaml', 'roles/kubernetes/node/defaults/main.yml'],
    [true, /set_fact:\n\s+main_ips:[^]*hostvars\[host\]\['main_ips'\]/],
    [false, /kube_node_addresses:/],
  ),
  removalNeedsControllerSudo: presence(
    ['playbooks/remove_node.yml'],
    /hosts: localhost\n\s+tasks:/,
    /hosts:/,
  ),
  writesEtcHosts: { paths: ['roles/kubernetes/preinstall/tasks/0090-etchosts.yml'], read: Boolean },
  needsBalancerName: presence(
    [`${CONTROL_PLANE}/kubeadm-setup.yml`],
    /- "\{\{ apiserver_loadbalancer_domain_name \}\}"/,
    /aggregate all SANs/,
  ),
  readsNodeCertificatesFromFirstMember: presence(
    ['roles/etcd/tasks/gen_certs_script.yml'],
    /slurp:(\n .*)*for node in groups\['k8s_cluster'\]/,
    /slurp:/,
  ),
};

export const RELEASE_SOURCES = {
  tag: captured('galaxy.yml', /^version: (\S+)/m),
  'ansibleCore.from': captured(ANSIBLE_VERSION, /minimal_ansible_version: (\S+)/),
  'ansibleCore.below': captured(ANSIBLE_VERSION, /maximal_ansible_version: (\S+)/),
  ansiblePackage: captured('requirements.txt', /^ansible==(\S+)/m),
};

/** The `kubeVersion` fields are role defaults, whose file and line are recorded for each tag. */
export const KUBE_VERSION_SOURCES = {
  default: 'kube_version',
  minimum: 'kube_version_min_required',
} as const;
