import { isWithin, writtenGroup, hasHosts } from '../cluster/groups';
import { expandHostSeries, type NewHost } from '../inventory';
import type { AddOperation, Change, ReplaceOperation } from '../model/change';
import type { Cluster } from '../model/cluster';
import { AS_LISTED, isPartial, stateOf } from '../model/host-state';
import { hasCoreRole, type Arrival, type Departure, type Intent } from '../model/intent';
import { InputError } from '../model/problem';
import { ROLE_GROUP, ROLES, type Role } from '../model/roles';
import { mapFromJson } from '../model/value';
import { refuseBadAddresses } from './addresses';
import { orderAfterDepartures } from './dependencies';
import { keptByRebuild } from './rebuild';

/** The groups that make a host take these roles in this inventory. */
function groupsForRoles({ inventory }: Cluster, roles: readonly Role[]): string[] {
  const groups = roles.map((role) => writtenGroup(inventory, ROLE_GROUP[role]));
  const clusterGroup = writtenGroup(inventory, 'k8s_cluster');
  const nodeGroups = groups.filter((group) => group !== 'etcd');
  const missesClusterGroup =
    hasHosts(inventory, clusterGroup) &&
    nodeGroups.length > 0 &&
    !nodeGroups.some((group) => isWithin(inventory, group, clusterGroup));
  return missesClusterGroup ? [...groups, clusterGroup] : groups;
}

function hostsOfAdd({ host, vars = {} }: AddOperation, index: number): NewHost[] {
  try {
    return host.includes('[') ? expandHostSeries(host, vars) : [{ host, vars }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const path = ['operations', index, 'add', 'host'];
    throw new InputError(error.problems.map((problem) => ({ ...problem, path })));
  }
}

function arrivalsOfAdd(cluster: Cluster, add: AddOperation, index: number): Arrival[] {
  const { inventory } = cluster;
  const extraGroups = add.groups ?? [];
  const impliedBy = (role: Role): string | undefined =>
    extraGroups.find((group) =>
      isWithin(inventory, group, writtenGroup(inventory, ROLE_GROUP[role])),
    );
  const unasked = ROLES.find((role) => !add.roles.includes(role) && impliedBy(role));
  if (unasked) {
    throw new InputError({
      cause: `the group ${impliedBy(unasked)} would also give ${add.host} the role ${unasked}. Add that role, or leave the group out.`,
      path: ['operations', index, 'add', 'groups'],
    });
  }

  const roles = ROLES.filter((role) => add.roles.includes(role));
  const groups = [...new Set([...groupsForRoles(cluster, roles), ...extraGroups])];
  return hostsOfAdd(add, index).map(({ host, vars }) => ({
    host,
    roles,
    groups,
    position: add.position ?? 'last',
    vars: mapFromJson(vars),
  }));
}

function arrivalOfReplace(cluster: Cluster, replace: ReplaceOperation): Arrival {
  const roles = cluster.rolesOf(replace.host);
  const ownGroups = cluster.inventory.hosts.get(replace.host)?.groups ?? [];
  const vars = mapFromJson(replace.vars ?? {});
  const isRebuild = replace.with === replace.host;
  return {
    host: replace.with,
    roles,
    groups: [...new Set([...groupsForRoles(cluster, roles), ...ownGroups])],
    position: 'last',
    vars,
    kept: isRebuild ? keptByRebuild(cluster.inventory, replace.host) : undefined,
    replaces: replace.host,
    waitsFor:
      replace.order === 'remove-first' ? { host: replace.host, reason: 'asked' } : undefined,
  };
}

function splitByFreeName(
  cluster: Cluster,
  wanted: Arrival[],
  departures: Departure[],
  isResumable: (host: string) => boolean,
): Intent {
  const freed = new Set(departures.filter((one) => !one.addFirst).map(({ host }) => host));
  const claimed = new Set<string>();
  const intent: Intent = { arrivals: [], departures, takenNames: [], leaders: [] };
  for (const arrival of wanted) {
    const inUse = cluster.rolesOf(arrival.host).length > 0 && !freed.has(arrival.host);
    const resumes = inUse && isResumable(arrival.host);
    if ((inUse && !resumes) || claimed.has(arrival.host)) intent.takenNames.push(arrival.host);
    else if (resumes) intent.arrivals.push({ ...arrival, roles: cluster.rolesOf(arrival.host), resumes });
    else intent.arrivals.push(arrival);
    claimed.add(arrival.host);
  }
  return intent;
}

/** Works out who joins and who leaves. Whether that is safe is for the rules to say. */
export function resolveIntent(
  cluster: Cluster,
  change: Change,
  down: ReadonlySet<string>,
  unjoined: ReadonlySet<string> = new Set(),
): Intent {
  const wanted: Arrival[][] = [];
  const departures = new Map<string, Departure>();
  const leaders: string[] = [];
  const { state = AS_LISTED } = change;

  for (const [index, operation] of (change.operations ?? []).entries()) {
    if ('reorder' in operation) {
      const { first } = operation.reorder;
      if (!hasCoreRole({ roles: cluster.rolesOf(first) })) {
        const cause = `${first} is no control plane or etcd host of the inventory, so its place decides nothing.`;
        throw new InputError({ cause, path: ['operations', index] });
      }
      leaders.push(first);
      continue;
    }
    refuseBadAddresses(operation, index);
    if ('add' in operation) {
      wanted.push(arrivalsOfAdd(cluster, operation.add, index));
      continue;
    }
    const replace = 'replace' in operation ? operation.replace : undefined;
    const { host } = 'remove' in operation ? operation.remove : operation.replace;
    if (departures.has(host)) {
      const cause = `${host} already leaves in an earlier operation. Keep one of the two.`;
      throw new InputError({ cause, path: ['operations', index] });
    }
    const roles = cluster.rolesOf(host);
    const addFirst = replace?.order === 'add-first';
    const { member, node } = stateOf(state, host);
    departures.set(host, {
      host,
      roles,
      down: down.has(host),
      memberGone: unjoined.has(host) || member === 'absent',
      node: node === 'up' ? undefined : node,
      replacedBy: replace?.with,
      addFirst,
    });
    if (replace && roles.length > 0) wanted.push([arrivalOfReplace(cluster, replace)]);
  }

  const intent = splitByFreeName(cluster, wanted.flat(), [...departures.values()], (host) =>
    isPartial(stateOf(state, host)),
  );
  return { ...intent, leaders, arrivals: orderAfterDepartures(cluster, intent) };
}
