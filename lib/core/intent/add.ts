import { isWithin, writtenGroup } from '../cluster/groups';
import { expandHostSeries, type NewHost } from '../inventory';
import type { AddOperation } from '../model/change';
import { InputError } from '../model/problem';
import { ROLE_GROUP, ROLES, type Role } from '../model/roles';
import { mapFromJson } from '../model/value';
import { refuseBadAddresses } from './addresses';
import type { Situation, Wish } from './operation';
import { groupsForRoles } from './role-groups';

function hostsOfAdd({ host, vars = {} }: AddOperation, index: number): NewHost[] {
  try {
    return host.includes('[') ? expandHostSeries(host, vars) : [{ host, vars }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const path = ['operations', index, 'add', 'host'];
    throw new InputError(error.problems.map((problem) => ({ ...problem, path })));
  }
}

export function wishOfAdd(add: AddOperation, { cluster, index }: Situation): Wish {
  refuseBadAddresses(add.vars, ['operations', index, 'add']);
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
  const arrivals = hostsOfAdd(add, index).map(({ host, vars }) => ({
    host,
    roles,
    groups,
    position: add.position ?? 'last',
    vars: mapFromJson(vars),
  }));
  return { arrivals };
}
