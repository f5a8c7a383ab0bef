// Who joins, leaves, is replaced or changes role between two inventories.
import { append, sameValue } from '../../inventory';
import type { Cluster, Machine, Operation } from '../../model';

const ORDERED_ROLES = ['etcd', 'control-plane'] as const;

const hasRole = (cluster: Cluster, host: string): boolean => cluster.rolesOf(host).length > 0;

/** One new address alone may be the same machine, which must not be wiped on a guess. */
function isAnotherMachine(was: Machine, is: Machine): boolean {
  if (was.addressPresumed || is.addressPresumed || !was.address || !is.address) return false;
  const isReachedByName = was.sshHost === was.host && is.sshHost === is.host;
  return was.address !== is.address && was.sshHost !== is.sshHost && !isReachedByName;
}

/** These tell the planner which newcomer must wait for a leaver's address. */
function addressesOf({
  address,
  addressPresumed,
  sshHost,
  sshPort,
  host,
}: Machine): Record<string, string> {
  return {
    ...(sshHost !== host && { ansible_host: sshHost, ansible_port: sshPort }),
    ...(address && !addressPresumed && { [address.includes(':') ? 'ip6' : 'ip']: address }),
  };
}

/** Each newcomer's forerunner has its roles: by preference its address too, or else its groups. */
function forerunners(
  start: Cluster,
  goal: Cluster,
  leavers: string[],
  newcomers: string[],
): Map<string, string> {
  const likenesses: ((cluster: Cluster, host: string) => unknown)[] = [
    (cluster, host) => cluster.machine(host).address ?? host,
    (cluster, host) => cluster.inventory.hosts.get(host)!.groups.toSorted().join(),
    () => '',
  ];
  const found = new Map<string, string>();
  const unpaired = new Set(leavers);
  for (const likeness of likenesses) {
    const keyOf = (cluster: Cluster, host: string): string =>
      `${cluster.rolesOf(host).join()} ${likeness(cluster, host)}`;
    const waiting = new Map<string, string[]>();
    for (const host of unpaired) append(waiting, keyOf(start, host), host);
    for (const host of newcomers.filter((one) => !found.has(one))) {
      const leaver = waiting.get(keyOf(goal, host))?.shift();
      if (leaver === undefined) continue;
      found.set(host, leaver);
      unpaired.delete(leaver);
    }
  }
  return found;
}

/** A newcomer that stands first is left for the rules to block. */
function reorders(start: Cluster, goal: Cluster, stays: (host: string) => boolean): Operation[] {
  const leaders = ORDERED_ROLES.flatMap((role) => {
    const [first] = goal.roles[role];
    const movesUp = first !== undefined && stays(first) && start.roles[role].find(stays) !== first;
    return movesUp ? [first] : [];
  });
  return [...new Set(leaders)].map((first) => ({ reorder: { first } }));
}

export function operationsBetween(start: Cluster, goal: Cluster): Operation[] {
  const keepsRoles = (host: string): boolean => sameValue(start.rolesOf(host), goal.rolesOf(host));
  const leavers = start.hosts.filter((host) => !hasRole(goal, host));
  const newcomers = goal.hosts.filter((host) => !hasRole(start, host));
  const rebuilt = new Set(
    goal.hosts.filter(
      (host) => keepsRoles(host) && isAnotherMachine(start.machine(host), goal.machine(host)),
    ),
  );
  const changingRoles = goal.hosts.filter((host) => hasRole(start, host) && !keepsRoles(host));
  const replaced = forerunners(start, goal, leavers, newcomers);
  const succeeded = new Set(replaced.values());
  const arrival = (host: string): Operation => {
    const vars = addressesOf(goal.machine(host));
    const former = rebuilt.has(host) ? host : replaced.get(host);
    if (former === undefined) return { add: { host, roles: goal.rolesOf(host), vars } };
    return { replace: { host: former, with: host, vars } };
  };
  return [
    ...[...newcomers, ...rebuilt].map(arrival),
    ...changingRoles.map((host) => ({ roles: { host, roles: goal.rolesOf(host) } })),
    ...leavers.filter((host) => !succeeded.has(host)).map((host) => ({ remove: { host } })),
    ...reorders(start, goal, (host) => keepsRoles(host) && !rebuilt.has(host)),
  ];
}
