import { listed, ROLE_LABEL, ROLES, type Arrival, type Asked } from '../../model';
import { refusal, type Situation, type Wish } from '../operation';
import { departureOf } from '../remove/intent';
import { keptByRebuild } from '../replace/rebuild';
import { groupsForRoles, groupsWithout } from '../role-groups';

/** Kubespray only ever adds to a machine, so a change of role is a removal and a join. */
export function wishOfRoles(asked: Asked<'roles'>, situation: Situation): Wish {
  const { cluster } = situation;
  const { host } = asked;
  const held = cluster.rolesOf(host);
  const roles = ROLES.filter((role) => asked.roles.includes(role));
  if (held.length === 0)
    throw refusal(situation, 'host', `${host} is not a cluster host in the inventory.`);
  if (String(held) === String(roles))
    throw refusal(situation, 'roles', `${host} has just those roles already.`);

  const arrival: Arrival = {
    host,
    roles,
    groups: [
      ...new Set([...groupsForRoles(cluster, roles), ...groupsWithout(cluster, host, roles)]),
    ],
    position: 'last',
    vars: new Map(),
    kept: keptByRebuild(cluster.inventory, host),
    changesRoles: true,
  };
  const labels = (some: typeof roles): string => listed(some.map((role) => ROLE_LABEL[role]));
  return {
    departures: [departureOf(host, situation)],
    arrivals: [arrival],
    summary: [`Change ${host} from ${labels(held)} to ${labels(roles)}.`],
  };
}
