import { booleanVar, stringVar, type TagFilter } from '../inventory';
import type { Run } from '../model';
import { delegateToFirst } from './delegation';
import { runEtcdRole } from './etcd-role';
import {
  noteNotJoined,
  pointKubeProxyAtLocalProxy,
  reachedNodes,
  upgradeControlPlanes,
  writeNetworkPlugin,
} from './install';
import { configureRuntime, renewKubeadmFiles } from './node-roles';
import { writeLocalProxies } from './proxies';
import { drain, uncordon } from './transitions';
import { NODE_ROLES, type World } from './world';

/** Ansible rounds a share down, and takes one host at least. */
function batchSize({ cluster }: Run, hosts: readonly string[]): number {
  const serial = stringVar(cluster.view, hosts[0]!, 'serial') ?? '20%';
  const size = serial.endsWith('%') ? (hosts.length * parseFloat(serial)) / 100 : Number(serial);
  return serial === '0' ? hosts.length : Math.max(1, Math.floor(size) || 1);
}

/** The playbook drains and uncordons only a Node that it finds schedulable. */
function rollThrough(world: World, { cluster }: Run, hosts: readonly string[], size: number): void {
  const isHandled = (host: string): boolean =>
    world.hasNode(host) &&
    (!world.cordoned.has(host) ||
      booleanVar(cluster.view, host, 'upgrade_node_always_cordon') === true);
  for (let start = 0; start < hosts.length; start += size) {
    const batch = hosts.slice(start, start + size).filter(isHandled);
    for (const host of batch) drain(world, host);
    for (const host of batch) uncordon(world, host);
  }
}

/** A new minor may bring a new sandbox image, and a new tag a new runtime or proxy image. */
function notePossibleRestarts(world: World, tags: TagFilter, hasWorkers: boolean): void {
  const { restarts } = world.effects;
  const { localProxy } = world.cluster.settings;
  if (tags.runs('runtime')) restarts.add('possibly the container runtime on each node in the run');
  if (tags.runs('proxy') && localProxy && hasWorkers)
    restarts.add(`possibly the ${localProxy.type} proxy on each worker in the run`);
}

export function runUpgrade(world: World, run: Run, tags: TagFilter): void {
  const nodes = reachedNodes(world, run);
  const workers = nodes.filter((host) => !world.apiServers.has(host));
  const isNewVersion = run.cluster.settings.kubeVersion !== world.kubeVersion;
  delegateToFirst(world, run, 'control-plane');
  // Its first act on a node is to cordon it, which fails for a host that has no Node.
  noteNotJoined(world, run, NODE_ROLES, 'playbook');
  if (tags.runs('runtime')) configureRuntime(world, run, nodes);
  if (run.cluster.settings.etcdDeployment !== 'kubeadm' && tags.runs('etcd')) {
    runEtcdRole(world, run, tags);
  }
  if (tags.runs('controlPlane')) {
    if (isNewVersion) world.passPointOfNoReturn();
    renewKubeadmFiles(world, run);
    upgradeControlPlanes(world, run);
  }
  if (tags.runsUntagged) {
    rollThrough(
      world,
      run,
      nodes.filter((host) => world.apiServers.has(host)),
      1,
    );
    if (workers.length > 0) rollThrough(world, run, workers, batchSize(run, workers));
  }
  if (tags.runs('proxy')) writeLocalProxies(world, run, workers, tags);
  if (tags.runs('kubeadm') && workers.length > 0) pointKubeProxyAtLocalProxy(world, run);
  if (isNewVersion) notePossibleRestarts(world, tags, workers.length > 0);
  if (tags.runs('network')) writeNetworkPlugin(world, run);
}
