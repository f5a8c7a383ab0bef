import {
  expandHostSeries,
  isWithin,
  ownVariables,
  writtenGroup,
  type NewHost,
} from '../../inventory';
import {
  InputError,
  mapFromJson,
  ROLE_GROUP,
  ROLES,
  type Asked,
  type Role,
  type ValueMap,
} from '../../model';
import { refuseBadAddresses } from '../addresses';
import { refusal, type Situation, type Wish } from '../operation';
import { groupsForRoles, groupsWithout } from '../role-groups';

type Add = Asked<'add'>;

function hostsOfAdd({ host, vars = {} }: Add, { path }: Situation): NewHost[] {
  try {
    return host.includes('[') ? expandHostSeries(host, vars) : [{ host, vars }];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((problem) => ({ ...problem, path: [...path, 'host'] })),
    );
  }
}

/** What a newcomer takes from the host that it is like. Its groups bring the rest. */
function modelOf(
  { like, roles }: Add,
  situation: Situation,
): { roles: Role[]; groups: string[]; vars: ValueMap } {
  const { cluster } = situation;
  if (like === undefined) return { roles: roles!, groups: [], vars: new Map() };
  if (cluster.rolesOf(like).length === 0)
    throw refusal(situation, 'like', `${like} is not a cluster host in the inventory.`);
  const own = [...ownVariables(cluster.inventory, like)].filter(([name]) =>
    /^node_(labels|taints)$/.test(name),
  );
  const taken = roles ?? cluster.rolesOf(like);
  return {
    roles: taken,
    groups: groupsWithout(cluster, like, taken),
    vars: new Map(own.map(([name, { value }]) => [name, value])),
  };
}

export function wishOfAdd(add: Add, situation: Situation): Wish {
  refuseBadAddresses(add.vars, situation.path);
  const { cluster } = situation;
  const { inventory } = cluster;
  const model = modelOf(add, situation);
  const extraGroups = add.groups ?? [];
  const impliedBy = (role: Role): string | undefined =>
    extraGroups.find((group) =>
      isWithin(inventory, group, writtenGroup(inventory, ROLE_GROUP[role])),
    );
  const unasked = ROLES.find((role) => !model.roles.includes(role) && impliedBy(role));
  if (unasked) {
    const cause = `the group ${impliedBy(unasked)} would also give ${add.host} the role ${unasked}. Add that role, or leave the group out.`;
    throw refusal(situation, 'groups', cause);
  }

  const roles = ROLES.filter((role) => model.roles.includes(role));
  const groups = [...new Set([...groupsForRoles(cluster, roles), ...model.groups, ...extraGroups])];
  const arrivals = hostsOfAdd(add, situation).map(({ host, vars }) => ({
    host,
    roles,
    groups,
    position: add.position ?? 'last',
    vars: new Map([...model.vars, ...mapFromJson(vars)]),
  }));
  return { arrivals };
}
