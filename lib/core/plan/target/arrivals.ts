// Newcomers join with the groups and variables that the target gives them.
import { groupsOfHost, hostVariables, pinnedName, sameValue } from '../../inventory';
import type { Arrival, Cluster, Intent, Inventory, ValueMap } from '../../model';
import { keptByRebuild } from '../../operations';

/**
 * The hosts file is edited from its present text, so until the last edit it lacks the target's
 * group sections. What those give a newcomer is written on the host meanwhile.
 */
function inheritedFromNewText(start: Inventory, target: Inventory, host: string): ValueMap {
  const own = target.hosts.get(host)!.groups;
  const names = groupsOfHost(target, host).flatMap((name) => {
    const [was, is] = [start.groups.get(name), target.groups.get(name)!];
    const inline = [...is.vars].filter(
      ([key, { value }]) => !sameValue(was?.vars.get(key)?.value, value),
    );
    const isUnlinked = !was && !own.includes(name);
    const filed = isUnlinked ? (target.groupVarFiles.get(name) ?? []) : [];
    return [
      ...inline.map(([key]) => key),
      ...filed.flatMap(({ variables }) => [...variables.keys()]),
    ];
  });
  if (names.length === 0) return new Map();
  const values = hostVariables(target, host);
  return new Map(names.map((name) => [name, values.get(name)!]));
}

function asWritten(arrival: Arrival, start: Cluster, goal: Cluster, isListed: boolean): Arrival {
  const { host, roles } = arrival;
  const target = goal.inventory;
  const within = groupsOfHost(target, host);
  const own = keptByRebuild(target, host);
  const kept = {
    ...own,
    vars: new Map([...inheritedFromNewText(start.inventory, target, host), ...own.vars]),
  };
  const name = roles.includes('etcd') ? pinnedName(goal, host) : undefined;
  const leads = goal.roles['control-plane'][0] === host || goal.roles.etcd[0] === host;
  return {
    ...arrival,
    groups: [
      ...new Set([
        ...arrival.groups.filter((group) => within.includes(group)),
        ...target.hosts.get(host)!.groups,
      ]),
    ],
    position: leads ? 'first' : 'last',
    kept,
    vars: new Map([
      ...(isListed ? kept.vars : []),
      ...(name ? [['etcd_member_name', name] as const] : []),
    ]),
  };
}

export function withTargetsEntries(intent: Intent, start: Cluster, goal: Cluster): Intent {
  // Such as a spare, which is in the hosts file already and has no role.
  const isListed = (host: string): boolean =>
    start.inventory.hosts.has(host) && start.rolesOf(host).length === 0;
  const arrivals = intent.arrivals.map((one) => asWritten(one, start, goal, isListed(one.host)));
  return { ...intent, arrivals };
}
