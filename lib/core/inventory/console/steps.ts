// What Kubespray does to a worker, as typed steps. Values come from the inventory. Files that
// Kubespray renders from its templates come from a worker that it has made.
import type { NodeCopy, NodeJob, NodeStep, NodeStepOf, NodeVerb } from '../../model';
import { endpoint } from '../cluster/address';
import { probesOf } from '../downloads/probes';
import { toText } from '../variables/jinja/python';
import { modulesOf, sysctlsOf } from './kernel';
import type { Worker } from './worker';

const UNITS = '/etc/systemd/system';
const CNI = '/opt/cni/bin';
const READY_WITHIN_SECONDS = 300;

/** All that Kubespray installs on some system. The copied worker shows which apply here. */
const PACKAGES = `apparmor apparmor-parser bash-completion conntrack conntrack-tools container-selinux
  curl device-mapper device-mapper-libs e2fsprogs ebtables iproute iproute2 ipset iptables
  iptables-nft iputils iputils-ping ipvsadm libseccomp libseccomp2 mergerfs nftables nss openssl
  python3-apt python3-libselinux rsync socat tar unzip wireguard wireguard-tools xfsprogs`;

const ifThere = (path: string): NodeCopy => ({ path, optional: true });
const ifMarked = (path: string): NodeCopy => ({ ...ifThere(path), ifItHolds: 'Ansible entries' });

const RESOLVED = '/etc/systemd/resolved.conf.d/kubespray.conf';
const NETWORK_MANAGER = '/etc/NetworkManager/conf.d';
const DHCP_HOOKS = [
  '/etc/dhcp/dhclient.d/zdnsupdate.sh',
  '/etc/dhcp/dhclient-exit-hooks.d/zdnsupdate',
];

export function foldersOf(worker: Worker): NodeJob['folders'] {
  const config = worker.path('kube_config_dir', '/etc/kubernetes');
  return {
    programs: worker.path('bin_dir', '/usr/local/bin'),
    config,
    certificates: worker.path('kube_cert_dir', `${config}/ssl`),
  };
}

function files(parts: Partial<NodeStepOf<'files'>>): NodeStepOf<'files'> {
  return {
    type: 'files',
    folders: [],
    links: [],
    downloads: [],
    copies: [],
    services: [],
    ...parts,
  };
}

/** Files, and then the restart of the service that reads them. */
function reconfigure(service: string, copies: NodeCopy[]): NodeStep[] {
  return [files({ copies, services: [service] }), { type: 'services', names: [service] }];
}

function runtimeOf(worker: Worker): NodeStepOf<'runtime'> {
  const { programs } = foldersOf(worker);
  const own = worker.path('containerd_bin_dir', programs);
  return {
    type: 'runtime',
    downloads: [
      worker.download('runc', `${worker.path('runc_bin_dir', programs)}/runc`),
      worker.download('containerd', `${own}/containerd`, 'own'),
      worker.download('crictl', `${programs}/crictl`, 'own'),
      worker.download('nerdctl', `${programs}/nerdctl`, 'own'),
    ],
    copies: [
      { path: worker.path('containerd_cfg_dir', '/etc/containerd') },
      { path: `${UNITS}/containerd.service` },
      ...[`${UNITS}/containerd.service.d`, '/etc/crictl.yaml', '/etc/nerdctl'].map(ifThere),
    ],
    ctr: `${own}/ctr`,
  };
}

function kubeletOf(worker: Worker): NodeStepOf<'files'> {
  const { programs, config, certificates } = foldersOf(worker);
  const owner = worker.text('kube_owner', 'kube');
  const compatible = worker.path('kube_cert_compat_dir', '/etc/kubernetes/pki');
  const manifests = worker.path('kube_manifest_dir', `${config}/manifests`);
  return files({
    folders: [
      ...[config, manifests].map((path) => ({ path, owner })),
      ...[certificates, '/var/lib/cni'].map((path) => ({ path, owner: 'root' })),
    ],
    links: compatible === certificates ? [] : [{ path: compatible, to: certificates }],
    downloads: ['kubeadm', 'kubelet'].map((name) => worker.download(name, `${programs}/${name}`)),
    copies: [
      `${config}/kubelet.env`,
      `${config}/kubelet-config.yaml`,
      `${UNITS}/kubelet.service`,
    ].map((path) => ({ path })),
    services: ['kubelet'],
  });
}

/** The plugin's own pod brings the rest. */
function networkOf(worker: Worker): NodeStepOf<'files'> {
  const { programs } = foldersOf(worker);
  const { networkPlugin, hasCilium } = worker.cluster.settings;
  const owner = worker.text('kube_owner', 'kube');
  const hasCalico = networkPlugin === 'calico';
  return files({
    folders: ['/etc/cni/net.d', CNI, ...(hasCalico ? ['/var/lib/calico'] : [])].map((path) => ({
      path,
      owner,
    })),
    downloads: [
      ...(networkPlugin === 'none' ? [] : [worker.download('cni', `${CNI}/bridge`, 'shared')]),
      ...(hasCalico ? [worker.download('calicoctl', `${programs}/calicoctl`)] : []),
      ...(hasCilium ? [worker.download('ciliumcli', `${programs}/cilium`, 'own')] : []),
    ],
    copies: [
      ...(hasCalico ? [ifThere(`${programs}/calicoctl.sh`)] : []),
      ...(worker.flag('disable_ipv6_dns') ? [ifThere('/etc/gai.conf')] : []),
    ],
  });
}

function proxyOf(worker: Worker): NodeStepOf<'api-proxy'>[] {
  const { settings, roles, machine } = worker.cluster;
  if (!settings.localProxy) return [];
  const { type, configFile } = settings.localProxy;
  const manifests = worker.path('kube_manifest_dir', `${foldersOf(worker).config}/manifests`);
  const servers = roles['control-plane'].map(machine);
  const areKnown = servers.every(({ address, addressPresumed }) => address && !addressPresumed);
  return [
    {
      type: 'api-proxy',
      config: configFile,
      manifest: `${manifests}/${type === 'nginx' ? 'nginx-proxy' : type}.yml`,
      servers: areKnown ? servers.map(({ address }) => endpoint(address!, settings.apiPort)) : null,
    },
  ];
}

/** As in Kubespray, the host turns to the cluster's DNS only once it has joined. */
function resolverOf(worker: Worker): NodeStep[] {
  if (worker.text('dns_mode') === 'none' || worker.text('resolvconf_mode') !== 'host_resolvconf')
    return [];
  const marked = ['/etc/resolv.conf', '/etc/dhclient.conf', '/etc/dhcp/dhclient.conf'];
  return [
    files({ copies: [...marked.map(ifMarked), ...DHCP_HOOKS.map(ifThere)] }),
    ...reconfigure('systemd-resolved', [ifThere(RESOLVED)]),
    ...reconfigure('NetworkManager', [ifThere(`${NETWORK_MANAGER}/dns.conf`)]),
  ];
}

const UNMANAGED_INTERFACES = ['calico', 'k8s'].map((name) => `${NETWORK_MANAGER}/${name}.conf`);

function joinSteps(worker: Worker): NodeStep[] {
  const words = (name: string): string[] => worker.list(name).map((word) => toText(word));
  const [mirrors] = probesOf(worker.cluster, [worker.host]);
  return [
    { type: 'fit', memoryMb: Number(worker.text('minimal_node_memory_mb')) || 1024 },
    ...(mirrors ? [{ type: 'mirror' as const, servers: mirrors.probes }] : []),
    { type: 'packages', names: PACKAGES.split(/\s+/) },
    {
      type: 'system',
      setsHostname: worker.flag('override_system_hostname', true),
      owner: worker.text('kube_owner', 'kube'),
      group: worker.text('kube_cert_group', 'kube-cert'),
    },
    ...(worker.flag('kubelet_fail_swap_on', true) ? [{ type: 'swap' as const }] : []),
    modulesOf(worker),
    sysctlsOf(worker),
    ...reconfigure('NetworkManager', UNMANAGED_INTERFACES.map(ifThere)),
    kubeletOf(worker),
    networkOf(worker),
    runtimeOf(worker),
    ...proxyOf(worker),
    {
      type: 'join',
      criSocket: worker.text('cri_socket', 'unix:///var/run/containerd/containerd.sock'),
      ignoredErrors: words('kubeadm_ignore_preflight_errors'),
      skippedPhases: words('kubeadm_join_phases_skip'),
    },
    { type: 'services', names: ['kubelet'] },
    { type: 'wait', seconds: READY_WITHIN_SECONDS },
    ...resolverOf(worker),
  ];
}

/** All that a worker like this one needs of it. It holds no key of the worker's own. */
function copySteps(worker: Worker): NodeStep[] {
  const steps = joinSteps(worker);
  const paths = steps.flatMap((step) => {
    if (step.type === 'api-proxy') return [step.config, step.manifest];
    return 'copies' in step ? step.copies.map(({ path }) => path) : [];
  });
  const programs = steps.flatMap((step) => ('downloads' in step ? step.downloads : []));
  return [
    {
      type: 'copy',
      paths: [...paths, `${foldersOf(worker).certificates}/ca.crt`, '/etc/hosts'],
      programFolders: [...new Set(programs.map(({ program }) => program.replace(/\/[^/]*$/, '')))],
      packages: PACKAGES.split(/\s+/),
    },
  ];
}

function leaveSteps(worker: Worker): NodeStep[] {
  const { programs, config } = foldersOf(worker);
  const runtime = worker.path('containerd_bin_dir', programs);
  const { localProxy } = worker.cluster.settings;
  const paths = [
    ...['kubelet', 'containerd'].map((name) => `${UNITS}/${name}.service`),
    config,
    '/var/lib/kubelet',
    worker.path('containerd_storage_dir', '/var/lib/containerd'),
    ...(localProxy ? [localProxy.configFile] : []),
    ...['/etc/cni', '/opt/cni', '/var/lib/cni', '/var/lib/calico', '/etc/nerdctl'],
    ...['/etc/crictl.yaml', '/var/log/pods', '/var/log/containers', RESOLVED, ...DHCP_HOOKS],
    ...[...UNMANAGED_INTERFACES, `${NETWORK_MANAGER}/dns.conf`],
    ...['kubelet', 'kubeadm', 'crictl', 'nerdctl', 'calicoctl', 'calicoctl.sh'].map(
      (name) => `${programs}/${name}`,
    ),
    ...['containerd', 'containerd-shim-runc-v2', 'ctr'].map((name) => `${runtime}/${name}`),
    `${worker.path('runc_bin_dir', programs)}/runc`,
  ];
  return [{ type: 'reset', paths }];
}

export const STEPS_OF: Record<NodeVerb, (worker: Worker) => NodeStep[]> = {
  copy: copySteps,
  join: joinSteps,
  leave: leaveSteps,
};
