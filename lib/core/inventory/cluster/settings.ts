import type { Release, RunView, Settings, Topology } from '../../model';
import { variablesSetIn } from '../variables/plain';
import { booleanVar, isSetByUser, stringVar, valueVar } from '../variables/typed';

const HARDENING = 'kubelet_systemd_hardening';

/** Reads variables as one host sees them. Unknown values are the `unknown-variable` rule's job. */
class HostReader {
  constructor(
    private readonly view: RunView,
    private readonly host: string | undefined,
  ) {}

  text(name: string): string | undefined {
    return this.host === undefined ? undefined : stringVar(this.view, this.host, name);
  }

  flag(name: string): boolean | undefined {
    return this.host === undefined ? undefined : booleanVar(this.view, this.host, name);
  }

  isSetByUser(name: string): boolean {
    return this.host !== undefined && isSetByUser(this.view, this.host, name);
  }

  field(name: string, key: string): string | undefined {
    const value = this.host === undefined ? undefined : valueVar(this.view, this.host, name);
    const field = value instanceof Map ? value.get(key) : undefined;
    return typeof field === 'string' ? field : undefined;
  }
}

function readEtcdDeployment(etcd: HostReader): Settings['etcdDeployment'] {
  const type = etcd.text('etcd_deployment_type');
  return type === 'kubeadm' || type === 'docker' ? type : 'host';
}

function readBalancer(controlPlane: HostReader): Settings['balancer'] {
  if (!controlPlane.isSetByUser('loadbalancer_apiserver')) return undefined;
  const address = controlPlane.field('loadbalancer_apiserver', 'address');
  const names = [address, controlPlane.text('apiserver_loadbalancer_domain_name')];
  const isVip =
    controlPlane.flag('kube_vip_enabled') &&
    controlPlane.flag('kube_vip_controlplane_enabled') &&
    names.includes(controlPlane.text('kube_vip_address') || address);
  return {
    type: isVip ? 'kube-vip' : 'external',
    names: [...new Set(names.filter((name) => name !== undefined))],
  };
}

function readLocalProxy(worker: HostReader): Settings['localProxy'] {
  const enabled =
    worker.flag('loadbalancer_apiserver_localhost') ??
    !worker.isSetByUser('loadbalancer_apiserver');
  if (!enabled) return undefined;
  if (worker.text('loadbalancer_apiserver_type') === 'haproxy') {
    const folder = worker.text('haproxy_config_dir') ?? '/etc/haproxy';
    return { type: 'haproxy', configFile: `${folder}/haproxy.cfg` };
  }
  const folder = worker.text('nginx_config_dir') ?? '/etc/nginx';
  return { type: 'nginx', configFile: `${folder}/nginx.conf` };
}

function readNodesUseEtcd(node: HostReader, release: Release): boolean {
  const plugin = node.text('kube_network_plugin') ?? 'calico';
  if (plugin === 'calico') return node.text('calico_datastore') === 'etcd';
  if (plugin === 'cilium') {
    const always = release.behaviour.ciliumNeedsEtcd === 'always';
    return always || node.text('cilium_identity_allocation_mode') !== 'crd';
  }
  return plugin === 'flannel' || node.flag('cilium_deploy_additionally') === true;
}

/** Whether the host's kubelet unit is rendered from the addresses of all other hosts. */
export function hasHardenedKubelet(view: RunView, host: string): boolean {
  if (booleanVar(view, host, HARDENING) !== true) return false;
  if (!isSetByUser(view, host, 'kubelet_secure_addresses')) return true;
  // The user's own list may still be built on Kubespray's.
  const own = view.assignments(host, 'kubelet_secure_addresses').at(-1)?.raw;
  return typeof own === 'string' && /\bkube_node_addresses\b/.test(own);
}

export function readSettings(view: RunView, release: Release, roles: Topology): Settings {
  const controlPlanes = roles['control-plane'];
  const controlPlane = new HostReader(view, controlPlanes[0]);
  const etcd = new HostReader(view, roles.etcd[0] ?? controlPlanes[0]);
  const plainWorker = roles.worker.find((host) => !controlPlanes.includes(host));
  const worker = new HostReader(view, plainWorker ?? controlPlanes[0]);

  const kubeConfigDir = controlPlane.text('kube_config_dir') ?? '/etc/kubernetes';
  // group_vars/etcd.yml may reach hosts that group_vars/k8s_cluster does not, and the reverse.
  const etcdDeployment =
    readEtcdDeployment(controlPlane) === 'kubeadm' ? 'kubeadm' : readEtcdDeployment(etcd);
  const networkPlugin = worker.text('kube_network_plugin') ?? 'calico';
  // Most clusters never mention it, and then no host need be asked.
  const mayBeHardened = variablesSetIn(view.inventory).has(HARDENING) || worker.flag(HARDENING);
  const nodes = mayBeHardened ? [...controlPlanes, ...roles.worker] : [];
  return {
    binDir: controlPlane.text('bin_dir') ?? '/usr/local/bin',
    kubeConfigDir,
    kubeCertDir: controlPlane.text('kube_cert_dir') ?? `${kubeConfigDir}/ssl`,
    manifestDir: controlPlane.text('kube_manifest_dir') ?? `${kubeConfigDir}/manifests`,
    etcdCertDir: etcd.text('etcd_cert_dir') ?? '/etc/ssl/etcd/ssl',
    etcdDataDir: etcd.text('etcd_data_dir') ?? '/var/lib/etcd',
    etcdDeployment,
    etcdVersion: etcd.text('etcd_version')?.replace(/^v/, ''),
    eventsCluster: etcdDeployment !== 'kubeadm' && !!etcd.flag('etcd_events_cluster_enabled'),
    kubeVersion: controlPlane.text('kube_version')?.replace(/^v/, ''),
    kubeVersionPinned: controlPlane.isSetByUser('kube_version'),
    apiPort: Number(controlPlane.text('kube_apiserver_port')) || 6443,
    localProxy: readLocalProxy(worker),
    balancer: readBalancer(controlPlane),
    hasKubeProxy:
      controlPlane.flag('kube_proxy_deployed') ?? !controlPlane.flag('kube_proxy_remove'),
    usesDocker: etcdDeployment === 'docker' || etcd.text('container_manager') === 'docker',
    networkPlugin,
    hasCilium: networkPlugin === 'cilium' || worker.flag('cilium_deploy_additionally') === true,
    hardenedKubelet: nodes.some((host) => hasHardenedKubelet(view, host)),
    nodesUseEtcd: readNodesUseEtcd(worker, release),
    externalCa: controlPlane.flag('kube_external_ca_mode') === true,
    downloadsOnce: !!worker.flag('download_run_once') && !worker.flag('skip_downloads'),
  };
}
