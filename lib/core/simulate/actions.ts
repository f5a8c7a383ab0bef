import { among, matchHosts, setOf, valueVar } from '../inventory';
import { hasNoSsh, type Action } from '../model';
import { UNKNOWN } from '../shell';
import { onlyReads } from './commands';
import { editDocument, runKubeadmPhase } from './edits';
import {
  addMemberByHand,
  controlEtcdService,
  promoteLearner,
  removeMemberByHand,
} from './etcd-commands';
import { move, restore } from './etcd-data';
import { comeBack, seeRebooted, takeDown } from './machines';
import { runNodeScript } from './node-script';
import { runPlaybooks } from './playbook';
import { reloadProxies } from './proxies';
import { deleteNode, drain, restartApiServer, uncordon } from './transitions';
import type { World } from './world';

export interface Setting {
  /** Undefined where the step does not say. */
  hosts: readonly string[] | undefined;
  /** Ansible runs on its hosts together; a person goes one by one. */
  together: boolean;
  leavesInventory(host: string): boolean;
  /** The host behind a Node name, also one that has been dropped from the inventory. */
  hostOfNode(name: string): string | undefined;
}

function label(world: World, host: string, setsRole: boolean): void {
  world.effects.did({ type: 'label', hosts: [host] });
  if (setsRole)
    world.record({ type: 'unknown', reason: 'Quorate does not know what kubectl label changes' });
}

function taint(world: World, host: string, added: readonly string[]): void {
  world.effects.did({ type: 'taint', hosts: [host] });
  const listed = valueVar(world.cluster.view, host, 'node_taints');
  for (const one of added) {
    if (one.endsWith(':NoExecute'))
      world.record({
        type: 'unknown',
        reason: `${one} evicts every pod that does not tolerate it, whatever its budget`,
      });
    else if (!Array.isArray(listed) || !listed.includes(one))
      world.record({
        type: 'unknown',
        reason: `it sets the taint ${one}, which node_taints does not hold`,
      });
  }
}

function actOnControlPlanes(world: World, { type }: Action, { hosts, together }: Setting): void {
  if (!hosts)
    return world.record({
      type: 'unknown',
      reason: 'it does not say on which control plane it runs',
    });
  const serving = hosts.filter((host) => world.apiServers.has(host));
  if (type === 'renew-certificates') {
    for (const host of serving) world.withOldCertificates.add(host);
    return;
  }
  if (together && serving.length > 1)
    world.moment(`API servers on ${serving.join(', ')} restart together`, { apiServers: serving });
  for (const host of serving) restartApiServer(world, host);
}

function actOnNodes(
  world: World,
  action: Extract<Action, { nodes: string[] }>,
  setting: Setting,
): void {
  for (const name of action.nodes) {
    const host = setting.hostOfNode(name);
    if (host === undefined || !world.hasNode(host)) {
      world.record({ type: 'no-such-node', name, host });
    } else if (action.type === 'delete-node') {
      deleteNode(world, host);
    } else if (action.type === 'drain') {
      drain(world, host);
    } else if (action.type === 'uncordon') {
      uncordon(world, host);
    } else if (action.type === 'label') {
      label(world, host, action.setsRole);
    } else if (action.type === 'taint') {
      taint(world, host, action.added);
    } else {
      world.effects.did({ type: 'cordon', hosts: [host] });
      world.cordoned.add(host);
    }
  }
}

function remoteHosts(
  world: World,
  { pattern, limit }: Extract<Action, { type: 'remote' }>,
): readonly string[] {
  if (`${pattern}${limit}`.includes(UNKNOWN)) return [];
  const { cluster } = world;
  const { members } = cluster.inventory;
  const { hosts } = matchHosts(pattern, members);
  const named = limit === undefined ? hosts : among(hosts, setOf(matchHosts(limit, members).hosts));
  if (named.length > 0) return named;
  // ssh is often given an address.
  return cluster.hosts.filter((host) => {
    const { sshHost, address } = cluster.machine(host);
    return sshHost === pattern || address === pattern;
  });
}

export function visitHosts(world: World, hosts: readonly string[]): void {
  for (const host of hosts) world.effects.touches.add(host);
  seeRebooted(world, 'nodes', hosts);
  const down = among(hosts, world.down);
  if (down.length > 0) world.record({ type: 'runs-on-down-host', hosts: down });
}

function actRemotely(
  world: World,
  action: Extract<Action, { type: 'remote' }>,
  setting: Setting,
): void {
  const hosts = remoteHosts(world, action);
  if (hasNoSsh(world.cluster.inventory)) world.record({ type: 'connects' });
  if (hosts.length === 0 && !onlyReads(action)) {
    world.record({ type: 'unknown', reason: 'the hosts that it runs on are not in the inventory' });
    return;
  }
  visitHosts(world, hosts);
  for (const inner of action.actions) act(world, inner, { ...setting, hosts, together: true });
}

export function act(world: World, action: Action, setting: Setting): void {
  switch (action.type) {
    case 'read':
      return action.sees && seeRebooted(world, action.sees);
    case 'incidental':
    case 'inventory':
      return;
    case 'unknown':
      return world.record(action);
    case 'playbook':
      return runPlaybooks(world, action.invocation);
    case 'remote':
      return actRemotely(world, action, setting);
    case 'drain':
    case 'cordon':
    case 'uncordon':
    case 'delete-node':
    case 'label':
    case 'taint':
      return actOnNodes(world, action, setting);
    case 'member-remove':
      return removeMemberByHand(world, action, setting.leavesInventory);
    case 'member-add':
      return addMemberByHand(world, action);
    case 'member-promote':
      return promoteLearner(world);
    case 'restore':
      return restore(world, action, setting.hosts);
    case 'move':
      return move(world, action, setting.hosts);
    case 'reboot':
    case 'power-off':
      return takeDown(world, action, setting.hosts);
    case 'renew-certificates':
    case 'restart-api-server':
      return actOnControlPlanes(world, action, setting);
    case 'etcd-service':
      return controlEtcdService(world, action, setting.hosts, setting.together);
    case 'edit':
      return editDocument(world, action, setting.hosts);
    case 'reload-proxy':
      return reloadProxies(world, setting.hosts);
    case 'restart-kubelet':
      return world.documents.takeUp('kubelet.conf', setting.hosts);
    case 'restart-kube-proxy':
      return world.documents.takeUp('kube-proxy', undefined);
    case 'precaution':
      if (action.name === 'power-on') comeBack(world, [...world.away.keys()]);
      if (action.name === 'snapshot' || action.name === 'move-leader')
        world.effects.did({ type: action.name });
      return world.record({ type: 'precaution', name: action.name });
    case 'node-script':
      return runNodeScript(world, action, setting.hosts);
    case 'kubeadm-phase':
      return runKubeadmPhase(world, action, setting.hosts);
  }
}
