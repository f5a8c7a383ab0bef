import { expandHostSeries, isWithin, writtenGroup, type NewHost } from '../../inventory';
import {
  InputError,
  mapFromJson,
  ROLE_GROUP,
  ROLES,
  type AddOperation,
  type Role,
} from '../../model';
import { refuseBadAddresses } from '../addresses';
import type { Situation, Wish } from '../operation';
import { groupsForRoles } from '../role-groups';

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
