import { isNode } from '../../cluster';
import type { Cluster } from '../../model/cluster';
import type { NodeFact } from '../../model/evidence';
import type { Drift } from '../../model/live';
import { ownAddresses, type LiveNodes } from '../live/nodes';
import type { Fixes } from './fixes';

function mismatch(
  cluster: Cluster,
  host: string,
  node: NodeFact,
  at: string,
  fixes: Fixes,
): Drift[] {
  const { nodeName, addressPresumed } = cluster.machine(host);
  const common = { subject: host, at };
  if (node.name !== nodeName) {
    return [
      {
        ...common,
        type: 'node-name',
        message: `The Node of ${host} is named ${node.name}, where Kubespray expects ${nodeName}.`,
        fix: `Set \`kube_override_hostname\` to ${node.name} on ${host}.`,
        change: fixes.setNodeName(host, node.name),
      },
    ];
  }
  const own = ownAddresses(cluster, host);
  const canDiffer = node.addresses !== undefined && own.length > 0 && !addressPresumed;
  if (!canDiffer || own.some((address) => node.addresses!.includes(address))) return [];
  const message = `The Node ${node.name} is at ${node.addresses!.join(', ')}, and the inventory puts ${host} at ${own[0]}.`;
  const fix = `Correct \`ip\` on ${host}, unless that Node is another machine.`;
  return [{ ...common, type: 'node-address', message, fix }];
}

export function nodeDrift(cluster: Cluster, nodes: LiveNodes, fixes: Fixes): Drift[] {
  const hosts = cluster.hosts.filter((host) => isNode(cluster, host));
  const missing = nodes.complete ? hosts.filter((host) => !nodes.byHost.has(host)) : [];
  // A Node that no address rules out may be one of the missing hosts.
  const areTold =
    missing.length === 0 ||
    nodes.strangers.length === 0 ||
    (nodes.strangers.every(({ addresses }) => addresses) &&
      missing.every((host) => cluster.machine(host).address));
  return [
    ...[...nodes.byHost].flatMap(([host, node]) =>
      mismatch(cluster, host, node, nodes.timeOf(node), fixes),
    ),
    ...missing.map((host): Drift => ({
      type: 'unjoined-node',
      subject: host,
      message: `${host} is in the inventory and not in the list of Nodes.`,
      fix: 'Join it, or take it out of the inventory. If the list was filtered or cut short, give all of it.',
      change: areTold ? fixes.joinWorker(host) : undefined,
      at: nodes.at!,
    })),
    ...nodes.strangers.map((node): Drift => ({
      type: 'forgotten-node',
      subject: node.name,
      message: `The Node ${node.name}${node.addresses ? ` (${node.addresses[0]})` : ''} matches no host of the inventory, so no playbook maintains it.`,
      fix: `Put it in the inventory. If the machine is gone, run \`kubectl delete node ${node.name}\`.`,
      at: nodes.timeOf(node),
    })),
  ];
}
