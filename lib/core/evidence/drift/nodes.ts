import { isNode } from '../../inventory';
import type { Cluster, Drift } from '../../model';
import type { Live } from '../live';
import { deadMembers, memberLabel } from '../live/members';
import { bindsAsDeclared, isMisplaced, ownAddresses } from '../live/nodes';
import type { Fixes } from './fixes';

function misnamed(cluster: Cluster, { nodes }: Live, fixes: Fixes): Drift[] {
  const pairs = [...nodes.byHost].filter(
    ([host, { name }]) => name !== cluster.machine(host).nodeName,
  );
  if (pairs.length === 0) return [];
  const change = fixes.setNodeNames(new Map(pairs.map(([host, { name }]) => [host, name])));
  return pairs.map(([host, node]) => ({
    type: 'node-name',
    subject: host,
    message: `The Node of ${host} is named ${node.name}, where Kubespray expects ${cluster.machine(host).nodeName}.`,
    fix: `Set \`kube_override_hostname\` to ${node.name} on ${host}.`,
    change,
    at: nodes.timeOf(node),
  }));
}

function misplaced(cluster: Cluster, { nodes }: Live): Drift[] {
  return [...nodes.byHost].flatMap(([host, node]): Drift[] => {
    if (!isMisplaced(cluster, host, node)) return [];
    const { name, addresses = [] } = node;
    const own = ownAddresses(cluster, host);
    const message = `The Node ${name} is at ${addresses.join(', ')}, and the inventory puts ${host} at ${own[0]}.`;
    const fix = `Correct \`ip\` on ${host}, unless that Node is another machine.`;
    return [{ type: 'node-address', subject: host, message, fix, at: nodes.timeOf(node) }];
  });
}

/** Whether addresses rule out that a Node which matches no host is one of the missing hosts. */
function areToldApart(cluster: Cluster, { nodes }: Live, missing: readonly string[]): boolean {
  const hasAddress = (host: string): boolean => bindsAsDeclared(cluster, host);
  return (
    missing.length === 0 ||
    nodes.strangers.length === 0 ||
    (nodes.strangers.every(({ addresses }) => addresses) && missing.every(hasAddress))
  );
}

function unjoined(cluster: Cluster, live: Live, missing: string[], fixes: Fixes): Drift[] {
  const workers = new Set(missing.filter((host) => cluster.rolesOf(host).join() === 'worker'));
  const others = missing.filter((host) => !workers.has(host));
  const join = (hosts: string[]): Drift['change'] =>
    hosts.length > 0 && areToldApart(cluster, live, missing) ? fixes.join(hosts) : undefined;
  const joinWorkers = join([...workers]);
  // cluster.yml reaches etcd too, so etcd must be sound, or be fixed by the same run.
  const isEtcdSound =
    deadMembers(live.etcd).length === 0 && live.etcd.members.every(({ host }) => host !== null);
  const joinOthers =
    live.etcd.unjoined.length > 0 ? fixes.matchMembers() : join(isEtcdSound ? others : []);
  return missing.map((host) => ({
    type: 'unjoined-node',
    subject: host,
    message: `${host} is in the inventory and not in the list of Nodes.`,
    fix: 'Join it, or take it out of the inventory. If the list was filtered or cut short, give all of it.',
    change: workers.has(host) ? joinWorkers : joinOthers,
    at: live.nodes.at!,
  }));
}

function forgotten(cluster: Cluster, live: Live, missing: string[], fixes: Fixes): Drift[] {
  const isNoHost = areToldApart(cluster, live, missing);
  const members = live.etcd.members.map(memberLabel);
  return live.nodes.strangers.map((node) => {
    // A Ready Node still runs pods, and a member goes before its Node does.
    const isMember = node.addresses?.some((address) => members.includes(address));
    const canGo = isNoHost && node.state !== 'ready' && !isMember;
    return {
      type: 'forgotten-node',
      subject: node.name,
      message: `The Node ${node.name}${node.addresses ? ` (${node.addresses[0]})` : ''} matches no host of the inventory, so no playbook maintains it.`,
      fix: `Put it in the inventory. If the machine is gone, run \`kubectl delete node ${node.name}\`.`,
      change: canGo ? fixes.deleteNode(node.name) : undefined,
      at: live.nodes.timeOf(node),
    };
  });
}

export function nodeDrift(cluster: Cluster, live: Live, fixes: Fixes): Drift[] {
  const { complete, byHost } = live.nodes;
  const missing = complete
    ? cluster.hosts.filter((host) => isNode(cluster, host) && !byHost.has(host))
    : [];
  return [
    ...misnamed(cluster, live, fixes),
    ...misplaced(cluster, live),
    ...unjoined(cluster, live, missing, fixes),
    ...forgotten(cluster, live, missing, fixes),
  ];
}
