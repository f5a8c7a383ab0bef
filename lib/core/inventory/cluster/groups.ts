import type { Inventory } from '../../model';

const OLD_NAMES: Record<string, string> = {
  kube_control_plane: 'kube-master',
  kube_node: 'kube-node',
  calico_rr: 'calico-rr',
  k8s_cluster: 'k8s-cluster',
};

export function hasHosts(inventory: Inventory, group: string): boolean {
  return (inventory.members.get(group)?.length ?? 0) > 0;
}

/** The name under which this inventory writes one of Kubespray's groups. */
export function writtenGroup(inventory: Inventory, group: string): string {
  const oldName = OLD_NAMES[group];
  return oldName && !hasHosts(inventory, group) && hasHosts(inventory, oldName) ? oldName : group;
}

export function isWithin(inventory: Inventory, group: string, ancestor: string): boolean {
  const seen = new Set([group]);
  for (const name of seen) {
    if (name === ancestor) return true;
    inventory.groups.get(name)?.parents.forEach((parent) => seen.add(parent));
  }
  return false;
}
