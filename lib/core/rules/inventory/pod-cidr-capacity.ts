import { booleanVar, stringVar } from '../../inventory';
import type { RunView } from '../../model';
import type { InventoryRule, Report } from '../rule';
import { listOf, membersOf, whereSet } from './nodes';
import { parseSubnet, usesStack } from './subnets';

export const podCidrCapacity: InventoryRule = {
  id: 'pod-cidr-capacity',
  title: 'The pod subnet has room for every node',
  severity: 'block',
  firesWhen: 'The pod subnet holds fewer per-node ranges than there are nodes.',
  why: "Each node takes one range: the default /18 in /24s holds 64. A node beyond that runs no pods. Calico's own address manager uses smaller blocks and lets nodes borrow, so there the finding only needs acknowledging.",
  fix: 'Add address space as a change of its own, or remove a node first.',
  upstream: ['roles/validate_inventory/tasks/main.yml'],
  checkInventory(view, _release, start = view) {
    const [controlPlane] = membersOf(view, 'kube_control_plane');
    if (controlPlane === undefined) return 'not-applicable';
    const stacks = (['ipv4', 'ipv6'] as const).filter((stack) =>
      usesStack(view, controlPlane, stack),
    );
    const results = stacks.map((stack) =>
      shortage(view, start, controlPlane, stack === 'ipv6' ? '_ipv6' : ''),
    );
    return results.every((result) => !result)
      ? 'not-applicable'
      : results.flatMap((result) => result ?? []);
  },
};

/** Ranges go to whoever comes first: the nodes that are there already, control planes foremost. */
function inOrderOfJoining(view: RunView, start: RunView): string[] {
  const nodes = membersOf(view, 'k8s_cluster');
  const staying = new Set(nodes);
  const earlier = [...membersOf(start, 'kube_control_plane'), ...membersOf(start, 'k8s_cluster')];
  return [...new Set([...earlier.filter((host) => staying.has(host)), ...nodes])];
}

/** Undefined where the values are not known. */
function shortage(
  view: RunView,
  start: RunView,
  host: string,
  suffix: string,
): Report[] | undefined {
  const text = (name: string): string | undefined => stringVar(view, host, name);
  const plugin = text('kube_network_plugin');
  const usesBlocks = plugin === 'calico' && !booleanVar(view, host, 'calico_ipam_host_local');
  const pool = `calico_pool_cidr${suffix}`;
  const subnetName = usesBlocks && text(pool) ? pool : `kube_pods_subnet${suffix}`;
  const sizeName = `${usesBlocks ? 'calico_pool_blocksize' : 'kube_network_node_prefix'}${suffix}`;
  const subnet = parseSubnet(text(subnetName));
  const size = Number(text(sizeName) || undefined);
  if (!plugin || !subnet || !Number.isInteger(size)) return undefined;

  const room = Math.floor(2 ** (size - subnet.prefix));
  const nodes = membersOf(view, 'k8s_cluster');
  if (nodes.length <= room) return [];
  const hosts = inOrderOfJoining(view, start).slice(room);
  const sum = size < subnet.prefix ? 'no' : `2^(${size} − ${subnet.prefix}) = ${room}`;
  const effect = usesBlocks
    ? 'Nodes without a block must borrow addresses from the others'
    : `There is none left for ${listOf(hosts)}`;
  return [
    {
      severity: usesBlocks ? 'acknowledge' : 'block',
      message: `${subnetName} ${text(subnetName)} holds ${sum} ranges of /${size} (${sizeName}), and the cluster has ${nodes.length.toLocaleString('en')} nodes. ${effect}.`,
      fix: 'Add pod address space as a change of its own, or remove nodes first. Editing the variable does not resize a running cluster.',
      hosts,
      at: whereSet(view, host, subnetName) ?? whereSet(view, host, sizeName),
    },
  ];
}
