import { hasHosts, isWithin, ROLE_OF_GROUP, writtenGroup } from '../inventory';
import { ROLE_GROUP, type Cluster, type Role } from '../model';

/** The groups that make a host take these roles in this inventory. */
export function groupsForRoles({ inventory }: Cluster, roles: readonly Role[]): string[] {
  const groups = roles.map((role) => writtenGroup(inventory, ROLE_GROUP[role]));
  const clusterGroup = writtenGroup(inventory, 'k8s_cluster');
  const nodeGroups = groups.filter((group) => group !== 'etcd');
  const missesClusterGroup =
    hasHosts(inventory, clusterGroup) &&
    nodeGroups.length > 0 &&
    !nodeGroups.some((group) => isWithin(inventory, group, clusterGroup));
  return missesClusterGroup ? [...groups, clusterGroup] : groups;
}

/** The host's own groups, less those that would give it a role outside `roles`. */
export function groupsWithout(
  { inventory }: Cluster,
  host: string,
  roles: readonly Role[],
): string[] {
  const unwanted = [...ROLE_OF_GROUP].filter(([, role]) => !roles.includes(role));
  const { groups } = inventory.hosts.get(host)!;
  return groups.filter(
    (group) => !unwanted.some(([roleGroup]) => isWithin(inventory, group, roleGroup)),
  );
}
