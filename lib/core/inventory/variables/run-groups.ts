import type { Inventory, Release } from '../../model';
import { cached } from '../files/collections';
import { withDescendants } from '../files/group-tree';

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

const groupsByRelease = cached((inventory: Inventory) =>
  cached((release: Release) => buildGroups(inventory, release)),
);

/** What the `group_by` tasks at the start of every playbook do, with no `--limit`. */
export function runGroups(inventory: Inventory, release: Release): RunGroups {
  return groupsByRelease(inventory)(release);
}

function buildGroups(inventory: Inventory, release: Release): RunGroups {
  const members = new Map(inventory.members);
  const appended = new Map<string, string[]>();
  const joined = new Map<string, string[]>();

  function append(group: string, hosts: readonly string[]): void {
    if (hosts.length === 0) return;
    const present = new Set(members.get(group));
    const added = hosts.filter((host) => !present.has(host));
    if (added.length === 0) return;
    appended.set(group, added);
    for (const host of added) joined.set(host, [...(joined.get(host) ?? []), group]);
    for (const changed of withAncestors(inventory, [group])) {
      if (changed !== 'all') members.set(changed, flatten(inventory, appended, changed));
    }
  }

  /** Who is yet to join `group`, in one play over all hosts that sees only the written groups. */
  function arrivals(group: string, sources: string[]): string[] {
    const holds = withDescendants(inventory.groups, group);
    const lists = sources.flatMap((name) => (holds.has(name) ? [] : [inventory.members.get(name)]));
    const wanted = new Set(lists.flatMap((hosts) => hosts ?? []));
    if (wanted.size === 0) return [];
    return (inventory.members.get('all') ?? []).filter((host) => wanted.has(host));
  }

  const { buildsClusterGroup } = release.behaviour;
  for (const [oldName, group] of OLD_GROUP_NAMES) {
    if (!buildsClusterGroup) append(group, members.get(oldName) ?? []);
    else if (group !== 'k8s_cluster') append(group, arrivals(group, [oldName]));
  }
  if (buildsClusterGroup) append('k8s_cluster', arrivals('k8s_cluster', CLUSTER_GROUP_PARTS));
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
