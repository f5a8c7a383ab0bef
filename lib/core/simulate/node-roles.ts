import {
  booleanVar,
  ETCD_PORTS,
  httpsUrl,
  isSetByUser,
  kubeconfigsNameTheFirst,
  minorOf,
} from '../inventory';
import type { Cluster, Run } from '../model';
import { needHost } from './delegation';
import { apiAddress, CLUSTER_WIDE, endpointsIn, manifestText, serverText } from './documents';
import { dialForJoin } from './references';
import { addMember, noteJoin } from './transitions';
import type { NodeRole, World } from './world';

// What Kubespray's roles for nodes and control planes do, shared by the playbooks that run them.

export function reached(world: World, run: Run, role: NodeRole): string[] {
  return run.within(run.cluster.roles[role]).filter((host) => !world.down.has(host));
}

export function isNewcomer(world: World, host: string, role: NodeRole): boolean {
  return !world.nodes[role].has(host) || world.wiped.has(host);
}

/** A joining control plane takes its etcd list from the ConfigMap, however old that is. */
function inheritedManifest(world: World, cluster: Cluster): string | null {
  const config = world.documents.of('kubeadm-config').get(CLUSTER_WIDE);
  if (typeof config !== 'string') return null;
  const members = endpointsIn(config).filter(({ port }) => port === ETCD_PORTS.main.client);
  const urls = (port: number): string[] => members.map(({ address }) => httpsUrl(address, port));
  return manifestText(cluster)
    .replace(/--etcd-servers=.*/, `--etcd-servers=${urls(ETCD_PORTS.main.client).join(',')}`)
    .replace(/#.*/, `#${urls(ETCD_PORTS.events.client).join(';')}`);
}

/** Where no task repoints it, admin.conf names the control plane that the host joined through. */
function writeAdminConf(world: World, host: string): void {
  const { cluster, documents } = world;
  if (!kubeconfigsNameTheFirst(cluster)) return;
  const config = documents.of('kubeadm-config').get(CLUSTER_WIDE) ?? '';
  const target = endpointsIn(config).find(({ port }) => port === cluster.settings.apiPort);
  documents.write('admin.conf', [host], target ? serverText(cluster, target.address) : null);
}

/** kubeadm joins etcd as a learner, and promotes it, from Kubernetes 1.29 on. */
function joinsAsLearner({ settings }: Cluster): boolean {
  return minorOf(settings.kubeVersion ?? '') >= 29;
}

/** The host that the control-plane role takes for the first. */
export function firstControlPlane(world: World, { cluster, invocation }: Run): string | undefined {
  const given = invocation.vars.get('first_kube_control_plane');
  if (typeof given === 'string') return given;
  if (cluster.release.behaviour.firstControlPlane === 'first-in-inventory')
    return cluster.roles['control-plane'][0];
  return [...world.apiServers.values()].sort((a, b) => (a.nodeName < b.nodeName ? -1 : 1))[0]?.host;
}

/** The first control plane uploads the certificates, and a newcomer needs their key. */
function getsCertificateKey(world: World, run: Run, newcomer: string): boolean {
  const { release, roles, view } = run.cluster;
  if (release.behaviour.firstControlPlane === 'first-in-inventory') return true;
  const first = firstControlPlane(world, run);
  if (first === undefined || !run.inLimit(first)) return false;
  const isMisread =
    release.behaviour.readsKeyFromInventoryFirst && first !== roles['control-plane'][0];
  return !isMisread || isSetByUser(view, newcomer, 'kubeadm_certificate_key');
}

export function joinControlPlanes(world: World, run: Run, hosts: readonly string[]): void {
  const { cluster, playbook } = run;
  if (hosts.length === 0) return;
  // Alone in the play, a newcomer would find no encryption key to copy, and would make its own.
  const isAlone = ![...world.apiServers.keys()].some(run.inLimit);
  if (isAlone || !getsCertificateKey(world, run, hosts[0]!)) {
    const because = isAlone ? 'peers-outside-limit' : 'no-certificate-key';
    for (const host of hosts) {
      world.record({ type: 'not-joined', host, role: 'control-plane', playbook, because });
    }
    return;
  }
  dialForJoin(world, 'cluster-info');
  dialForJoin(world, 'kubeadm-config');
  for (const host of hosts) {
    const machine = cluster.machine(host);
    if (cluster.settings.etcdDeployment === 'kubeadm' && !world.etcd.find(host)) {
      const learner = joinsAsLearner(cluster);
      addMember(world, { machine, name: machine.nodeName, learner, startsAtOnce: true });
      if (!world.etcd.find(host)) continue;
    }
    world.nodes['control-plane'].add(host);
    world.apiServers.set(host, machine);
    world.everSeen.push(machine);
    world.documents.write('kube-apiserver.yaml', [host], inheritedManifest(world, cluster));
    writeAdminConf(world, host);
    noteJoin(world, host, 'control-plane');
    world.moment(`API server on ${host} serves`);
  }
}

export function renewKubeadmFiles(world: World, run: Run): void {
  const { cluster } = run;
  const hosts = reached(world, run, 'control-plane').filter((host) => world.apiServers.has(host));
  for (const host of hosts) world.kubeadmFiles.set(host, cluster);
  if (hosts.length === 0 || !cluster.release.behaviour.waitsForAllControlPlanes) return;
  for (const host of cluster.roles['control-plane']) {
    if (world.down.has(host)) needHost(run, host, 'ready-count');
  }
}

export function joinNodes(world: World, run: Run, role: 'worker' | 'calico-rr'): void {
  const { cluster } = run;
  const controlPlanes = new Set(cluster.roles['control-plane']);
  // A control plane becomes a Node by its own join; the worker role only lifts its taint.
  const hosts = reached(world, run, role).filter(
    (host) =>
      isNewcomer(world, host, role) && (!controlPlanes.has(host) || world.apiServers.has(host)),
  );
  const plain = hosts.filter((host) => !controlPlanes.has(host));
  if (plain.length > 0) dialForJoin(world, 'cluster-info');
  if (!cluster.settings.localProxy) {
    const server = serverText(cluster, apiAddress(cluster, cluster.roles['control-plane'][0]));
    world.documents.write('kubelet.conf', plain, server);
  }
  for (const host of hosts) {
    world.nodes[role].add(host);
    noteJoin(world, host, role);
  }
}

function generatedNoProxy(cluster: Cluster): string | undefined {
  const [host] = cluster.roles['control-plane'];
  const isSet = (name: string): boolean =>
    host !== undefined && isSetByUser(cluster.view, host, name);
  if (!(isSet('http_proxy') || isSet('https_proxy')) || isSet('no_proxy')) return undefined;
  const { roles } = cluster;
  const workers = booleanVar(cluster.view, host!, 'no_proxy_exclude_workers') ? [] : roles.worker;
  return [...roles['control-plane'], ...workers, ...roles.etcd, ...roles['calico-rr']].join(',');
}

/** The runtime's proxy settings list every host, and a change to them restarts it. */
export function configureRuntime(world: World, run: Run, hosts: readonly string[]): void {
  const wanted = generatedNoProxy(run.cluster);
  if (wanted === undefined || wanted === generatedNoProxy(world.noProxySource)) return;
  const restarted = hosts.filter((host) => world.hasNode(host) && !world.wiped.has(host));
  world.record({ type: 'no-proxy-changed', restarted });
  if (restarted.length === 0) return;
  world.effects.restarts.add('the container runtime on each existing node in the run');
  if (run.invocation.limit === undefined) world.noProxySource = run.cluster;
}
