import { booleanVar, union, type TagFilter } from '../inventory';
import type { NotJoinedBecause, Role, Run } from '../model';
import { delegateToFirst } from './delegation';
import {
  apiAddress,
  CLUSTER_WIDE,
  etcdListText,
  kubeadmConfigText,
  LOCALHOST,
  manifestText,
  serverText,
} from './documents';
import { runEtcdRole } from './etcd-role';
import {
  configureRuntime,
  firstControlPlane,
  isNewcomer,
  joinControlPlanes,
  joinNodes,
  reached,
  renewKubeadmFiles,
} from './node-roles';
import { writeLocalProxies } from './proxies';
import { deleteNode, removeMember, restartApiServer, restartMembers } from './transitions';
import { NODE_ROLES, type NodeRole, type World } from './world';

export function noteNotJoined(
  world: World,
  run: Run,
  roles: readonly Role[],
  because: NotJoinedBecause,
): void {
  for (const role of roles) {
    for (const host of run.within(run.cluster.roles[role])) {
      if (world.holds(host, role)) continue;
      // Part of a run is no attempt to bring back a host that has left.
      if ((because === 'tags' || because === 'unprepared') && world.openExits.has(host)) continue;
      world.record({ type: 'not-joined', host, role, playbook: run.playbook, because });
    }
  }
}

export function reachedNodes(
  world: World,
  run: Run,
  roles: readonly NodeRole[] = NODE_ROLES,
): readonly string[] {
  return union(roles.map((role) => reached(world, run, role)));
}

export function pointKubeProxyAtLocalProxy(world: World, { cluster }: Run): void {
  const { localProxy, balancer, hasKubeProxy } = cluster.settings;
  if (!localProxy || balancer || !hasKubeProxy) return;
  world.documents.write('kube-proxy', [CLUSTER_WIDE], serverText(cluster, LOCALHOST));
}

export function writeNetworkPlugin(world: World, run: Run): void {
  if (reached(world, run, 'control-plane').length === 0) return;
  const endpoints = run.cluster.settings.nodesUseEtcd ? etcdListText(run.cluster) : '';
  world.documents.write('network-plugin', [CLUSTER_WIDE], endpoints);
  const { documents } = world;
  if (documents.of('cilium').size > 0)
    documents.write('cilium', [CLUSTER_WIDE], documents.of('cluster-info').get(CLUSTER_WIDE)!);
}

/** What kubeadm's upgrade does on each control plane, whether or not the version changes. */
export function upgradeControlPlanes(world: World, run: Run): void {
  const { cluster } = run;
  const { behaviour } = cluster.release;
  const hosts = reached(world, run, 'control-plane').filter((host) => world.apiServers.has(host));
  const first = firstControlPlane(world, run);

  for (const host of hosts) restartApiServer(world, host);
  if (cluster.settings.etcdDeployment === 'kubeadm') restartMembers(world, hosts, 1);
  if (!behaviour.upgradeRefreshesEtcdServers) return;
  world.documents.write('kube-apiserver.yaml', hosts, manifestText(cluster));
  if (first === undefined || !hosts.includes(first)) return;
  world.documents.write('kubeadm-config', [CLUSTER_WIDE], kubeadmConfigText(cluster, first));
  if (cluster.settings.hasKubeProxy) {
    world.documents.write(
      'kube-proxy',
      [CLUSTER_WIDE],
      serverText(cluster, apiAddress(cluster, first)),
    );
  }
}

/** Kubespray takes a host with a kubelet for one that has joined already, and passes it over. */
function joinableControlPlanes(world: World, run: Run): string[] {
  const role = 'control-plane';
  const newcomers = reached(world, run, role).filter((host) => isNewcomer(world, host, role));
  const inService = newcomers.filter((host) => world.hasNode(host) && !world.wiped.has(host));
  for (const host of inService)
    world.record({
      type: 'not-joined',
      host,
      role,
      playbook: run.playbook,
      because: 'already-node',
    });
  return newcomers.filter((host) => !inService.includes(host));
}

export function runCluster(world: World, run: Run, tags: TagFilter): void {
  const { cluster } = run;
  const isKubeadm = cluster.settings.etcdDeployment === 'kubeadm';
  const nodes = reachedNodes(world, run);
  delegateToFirst(world, run, 'control-plane');
  for (const host of [...cluster.roles.etcd, ...cluster.roles['control-plane']].filter(
    run.inLimit,
  )) {
    if (tags.preparesHosts) world.prepared.add(host);
    if (tags.runs('etcdDownload')) world.hasEtcdDownload.add(host);
  }
  if (tags.runs('runtime')) configureRuntime(world, run, nodes);
  if (!isKubeadm && tags.runs('etcd')) runEtcdRole(world, run, tags);

  if (tags.allowsJoin && tags.runs('controlPlane')) {
    const newcomers = joinableControlPlanes(world, run);
    // An API server needs its folders, and the client certificate that the etcd role issues.
    const certified = newcomers.filter(
      (host) => world.prepared.has(host) && (isKubeadm || world.etcdClients.has(host)),
    );
    joinControlPlanes(world, run, certified);
    if (certified.length < newcomers.length) noteNotJoined(world, run, ['control-plane'], 'tags');
    joinNodes(world, run, 'worker');
    joinNodes(world, run, 'calico-rr');
  } else {
    noteNotJoined(world, run, ['control-plane'], tags.runs('controlPlane') ? 'unprepared' : 'tags');
    noteNotJoined(world, run, ['worker', 'calico-rr'], 'tags');
  }
  if (isKubeadm) noteDedicatedKubeadmEtcd(world, run);

  if (tags.runs('controlPlane')) {
    renewKubeadmFiles(world, run);
    const [first] = cluster.roles['control-plane'];
    if (first && booleanVar(cluster.view, first, 'upgrade_cluster_setup'))
      upgradeControlPlanes(world, run);
  }
  if (tags.runs('proxy')) writeLocalProxies(world, run, nodes, tags);
  if (tags.runs('kubeadm') && nodes.length > 0) pointKubeProxyAtLocalProxy(world, run);
  if (tags.runs('network')) writeNetworkPlugin(world, run);
}

/** With kubeadm the etcd role is skipped, so an etcd host that is no control plane never joins. */
function noteDedicatedKubeadmEtcd(world: World, { cluster, inLimit, playbook }: Run): void {
  for (const host of cluster.roles.etcd) {
    if (!inLimit(host) || cluster.etcdHosts.includes(host)) continue;
    world.record({ type: 'not-joined', host, role: 'etcd', playbook, because: 'kubeadm-etcd' });
  }
}

export function runScale(world: World, run: Run, tags: TagFilter): void {
  const { settings } = run.cluster;
  const workers = reached(world, run, 'worker');
  delegateToFirst(world, run, 'control-plane');
  if (settings.nodesUseEtcd && settings.etcdDeployment !== 'kubeadm')
    delegateToFirst(world, run, 'etcd');
  noteNotJoined(world, run, ['control-plane', 'etcd', 'calico-rr'], 'playbook');

  if (tags.runs('runtime')) configureRuntime(world, run, workers);
  // With kubeadm etcd, these workers need certificates that only a play on a control plane uploads.
  const lacksUpload =
    settings.etcdDeployment === 'kubeadm' &&
    settings.nodesUseEtcd &&
    reached(world, run, 'control-plane').length === 0;
  if (lacksUpload) noteNotJoined(world, run, ['worker'], 'peers-outside-limit');
  else if (tags.allowsJoin) joinNodes(world, run, 'worker');
  else noteNotJoined(world, run, ['worker'], 'tags');
  if (tags.runs('proxy')) writeLocalProxies(world, run, workers, tags);
}

/** With quorum intact the playbook removes the broken hosts and runs `cluster.yml`. */
export function runRecovery(world: World, run: Run, tags: TagFilter): void {
  const { cluster } = run;
  if (!world.etcd.hasQuorum) {
    world.record({ type: 'unknown', reason: 'what it restores with quorum lost is not known' });
    return;
  }
  const broken = (group: string): readonly string[] => cluster.inventory.members.get(group) ?? [];
  if (cluster.settings.etcdDeployment !== 'kubeadm') {
    for (const host of broken('broken_etcd')) {
      const member = world.etcd.find(host);
      if (member) removeMember(world, member);
    }
  }
  for (const host of broken('broken_kube_control_plane')) deleteNode(world, host);
  runCluster(world, run, tags);
  const controlPlanes = reached(world, run, 'control-plane');
  world.documents.write('kube-apiserver.yaml', controlPlanes, manifestText(cluster));
}
