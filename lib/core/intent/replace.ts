import type { ReplaceOperation } from '../model/change';
import type { Cluster } from '../model/cluster';
import type { Arrival } from '../model/intent';
import { mapFromJson } from '../model/value';
import { refuseBadAddresses } from './addresses';
import type { Situation, Wish } from './operation';
import { keptByRebuild } from './rebuild';
import { departureOf } from './remove';
import { groupsForRoles } from './role-groups';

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

export function wishOfReplace(replace: ReplaceOperation, situation: Situation): Wish {
  refuseBadAddresses(replace.vars, ['operations', situation.index, 'replace']);
  const departure = {
    ...departureOf(replace.host, situation),
    replacedBy: replace.with,
    addFirst: replace.order === 'add-first',
  };
  const arrivals = departure.roles.length > 0 ? [arrivalOfReplace(situation.cluster, replace)] : [];
  return { departures: [departure], arrivals };
}
