import { mapFromJson, type Arrival, type Asked, type Cluster } from '../../model';
import { refuseBadAddresses } from '../addresses';
import type { Situation, Wish } from '../operation';
import { departureOf } from '../remove/intent';
import { groupsForRoles } from '../role-groups';
import { keptByRebuild } from './rebuild';

function arrivalOfReplace(cluster: Cluster, replace: Asked<'replace'>): Arrival {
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

export function wishOfReplace(replace: Asked<'replace'>, situation: Situation): Wish {
  refuseBadAddresses(replace.vars, situation.path);
  const departure = {
    ...departureOf(replace.host, situation),
    replacedBy: replace.with,
    addFirst: replace.order === 'add-first',
  };
  const arrivals = departure.roles.length > 0 ? [arrivalOfReplace(situation.cluster, replace)] : [];
  return { departures: [departure], arrivals };
}
