import type { Inventory } from '../model/inventory';
import type { Release } from '../model/release';

/** Old group names, and the groups that Kubespray copies their hosts into. */
export const OLD_GROUP_NAMES: ReadonlyMap<string, string> = new Map([
  ['kube-master', 'kube_control_plane'],
  ['kube-node', 'kube_node'],
  ['k8s-cluster', 'k8s_cluster'],
  ['calico-rr', 'calico_rr'],
  ['no-floating', 'no_floating'],
]);
export const CLUSTER_GROUP_PARTS = ['kube_control_plane', 'kube_node', 'calico_rr'];

export interface RunGroups {
  members: ReadonlyMap<string, readonly string[]>;
  /** The groups that each host joins only while a playbook runs. */
  joined: ReadonlyMap<string, readonly string[]>;
}

/** What the `group_by` tasks at the start of every playbook do, with no `--limit`. */
export function runGroups(inventory: Inventory, release: Release): RunGroups {
  const members = new Map(inventory.members);
  const appended = new Map<string, string[]>();
  const joined = new Map<string, string[]>();

  function append(group: string, hosts: readonly string[]): void {
    const present = new Set(members.get(group));
    const added = hosts.filter((host) => !present.has(host));
    if (added.length === 0) return;
    appended.set(group, added);
    for (const host of added) joined.set(host, [...(joined.get(host) ?? []), group]);
    for (const changed of withAncestors(inventory, [group])) {
      if (changed !== 'all') members.set(changed, flatten(inventory, appended, changed));
    }
  }

  /** One play over all hosts, which sees only the groups that were written. */
  function hostsIn(groups: string[]): string[] {
    const wanted = new Set(groups.flatMap((group) => inventory.members.get(group) ?? []));
    return (inventory.members.get('all') ?? []).filter((host) => wanted.has(host));
  }

  const { buildsClusterGroup } = release.behaviour;
  for (const [oldName, group] of OLD_GROUP_NAMES) {
    if (!buildsClusterGroup) append(group, members.get(oldName) ?? []);
    else if (group !== 'k8s_cluster') append(group, hostsIn([oldName]));
  }
  if (buildsClusterGroup) append('k8s_cluster', hostsIn(CLUSTER_GROUP_PARTS));
  return { members, joined };
}

export function withAncestors(inventory: Inventory, groups: readonly string[]): Set<string> {
  const found = new Set(groups);
  for (const group of found) {
    for (const parent of inventory.groups.get(group)?.parents ?? []) found.add(parent);
  }
  return found;
}

/** Ansible goes through a group's own hosts, then its children's, level by level. */
function flatten(inventory: Inventory, appended: Map<string, string[]>, top: string): string[] {
  const groups = new Set([top]);
  const hosts = new Set<string>();
  for (const name of groups) {
    const group = inventory.groups.get(name);
    for (const host of [...(group?.hosts ?? []), ...(appended.get(name) ?? [])]) hosts.add(host);
    for (const child of group?.children ?? []) groups.add(child);
  }
  return [...hosts];
}
