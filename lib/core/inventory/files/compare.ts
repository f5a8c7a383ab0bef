import {
  ROLES,
  type Definition,
  type Inventory,
  type Json,
  type Role,
  type SourceLocation,
  type VariableTable,
} from '../../model';
import { Secrets, type Audience } from '../secrets/inventory-secrets';
import { sameOrder } from './collections';
import { groupsOfHost } from './host-variables';
import { ORDERED_GROUPS, ROLE_OF_GROUP } from './role-groups';
import { sameValue } from './values';

export interface VariableChange {
  /** An extra variable counts as one of `all`. */
  scope: 'group' | 'host';
  owner: string;
  name: string;
  /** Absent where the variable is not set. A changed secret is masked on both sides. */
  before?: Json;
  after?: Json;
  at: SourceLocation;
}

export interface InventoryComparison {
  /** No file differs in any byte. */
  identical: boolean;
  added: { host: string; roles: Role[] }[];
  removed: { host: string; roles: Role[] }[];
  roles: { host: string; before: Role[]; after: Role[] }[];
  /** Groups other than the roles'. */
  groups: { host: string; joined: string[]; left: string[] }[];
  /** Control plane and etcd groups with another first host, or with hosts that changed places. */
  order: { group: string; before: string[]; after: string[] }[];
  /** By where they are set, so one line in `group_vars/` is one change. */
  variables: VariableChange[];
  files: { added: string[]; removed: string[]; changed: string[] };
}

function rolesOf(inventory: Inventory, host: string): Role[] {
  const held = groupsOfHost(inventory, host).map((group) => ROLE_OF_GROUP.get(group));
  return ROLES.filter((role) => held.includes(role));
}

function missingFrom(others: Iterable<string>, names: Iterable<string>): string[] {
  const known = new Set(others);
  return [...names].filter((name) => !known.has(name));
}

function groupChange(
  before: Inventory,
  after: Inventory,
  host: string,
): InventoryComparison['groups'][0] {
  const otherGroups = (inventory: Inventory): string[] =>
    groupsOfHost(inventory, host).filter(
      (name) => name !== 'ungrouped' && !ROLE_OF_GROUP.has(name),
    );
  const [old, next] = [otherGroups(before), otherGroups(after)];
  return { host, joined: missingFrom(old, next), left: missingFrom(next, old) };
}

function orderChanges(before: Inventory, after: Inventory): InventoryComparison['order'] {
  return ORDERED_GROUPS.flatMap((group) => {
    const old = [...(before.members.get(group) ?? [])];
    const next = [...(after.members.get(group) ?? [])];
    if (old.length === 0 || next.length === 0) return [];
    const staying = (hosts: string[], others: string[]): string[] =>
      missingFrom(missingFrom(others, hosts), hosts);
    const isSame = old[0] === next[0] && sameOrder(staying(old, next), staying(next, old));
    return isSame ? [] : [{ group, before: old, after: next }];
  });
}

function definitionsOn(
  inventory: Inventory,
  scope: 'group' | 'host',
  owner: string,
): VariableTable {
  const inline = (scope === 'group' ? inventory.groups : inventory.hosts).get(owner)?.vars ?? [];
  const files = (scope === 'group' ? inventory.groupVarFiles : inventory.hostVarFiles).get(owner);
  return new Map([...inline, ...(files ?? []).flatMap((file) => [...file.variables])]);
}

interface Owned extends Pick<VariableChange, 'scope' | 'owner'> {
  old: VariableTable;
  next: VariableTable;
}

function tablesOf(
  before: Inventory,
  after: Inventory,
  scope: Owned['scope'],
  owners: string[],
): Owned[] {
  return [...new Set(owners)].map((owner) => ({
    scope,
    owner,
    old: definitionsOn(before, scope, owner),
    next: definitionsOn(after, scope, owner),
  }));
}

function extraTables(before: Inventory, after: Inventory): Owned {
  const tableOf = ({ extraVarFiles = [] }: Inventory): VariableTable =>
    new Map(extraVarFiles.flatMap(({ variables }) => [...variables]));
  return { scope: 'group', owner: 'all', old: tableOf(before), next: tableOf(after) };
}

function variableChanges(tables: Owned[], secrets: Secrets, audience: Audience): VariableChange[] {
  return tables.flatMap(({ scope, owner, old, next }) => {
    return [...new Set([...old.keys(), ...next.keys()])].flatMap((name) => {
      const [was, is] = [old.get(name), next.get(name)];
      if (sameValue(was?.value, is?.value)) return [];
      const shown = ({ value }: Definition): Json => secrets.show(name, value, audience);
      const sides = { ...(was && { before: shown(was) }), ...(is && { after: shown(is) }) };
      return [{ scope, owner, name: secrets.mask(name), ...sides, at: (is ?? was)!.at }];
    });
  });
}

function fileChanges(before: Inventory, after: Inventory): InventoryComparison['files'] {
  const contents = ({ source }: Inventory): Map<string, string> =>
    new Map(source.files.map(({ path, encoding, text }) => [path, `${encoding}:${text}`]));
  const [old, next] = [contents(before), contents(after)];
  return {
    added: missingFrom(old.keys(), next.keys()),
    removed: missingFrom(next.keys(), old.keys()),
    changed: [...next.keys()].filter((path) => old.has(path) && old.get(path) !== next.get(path)),
  };
}

/** What a re-import changes, as plain JSON with secrets masked. */
export function compareInventories(
  before: Inventory,
  after: Inventory,
  audience: Audience = 'viewer',
): InventoryComparison {
  const secrets = new Secrets([before, after]);
  const onlyIn = (one: Inventory, other: Inventory): InventoryComparison['added'] =>
    missingFrom(other.hosts.keys(), one.hosts.keys()).map((host) => ({
      host,
      roles: rolesOf(one, host),
    }));
  const staying = [...after.hosts.keys()].filter((host) => before.hosts.has(host));
  const groups = [before, after].flatMap((each) => [
    ...each.groups.keys(),
    ...each.groupVarFiles.keys(),
  ]);
  const tables = [
    ...tablesOf(before, after, 'group', groups),
    ...tablesOf(before, after, 'host', staying),
    extraTables(before, after),
  ];
  const files = fileChanges(before, after);
  return {
    identical: Object.values(files).every((paths) => paths.length === 0),
    added: onlyIn(after, before),
    removed: onlyIn(before, after),
    roles: staying
      .map((host) => ({ host, before: rolesOf(before, host), after: rolesOf(after, host) }))
      .filter((change) => !sameOrder(change.before, change.after)),
    groups: staying
      .map((host) => groupChange(before, after, host))
      .filter(({ joined, left }) => joined.length + left.length > 0),
    order: orderChanges(before, after),
    variables: variableChanges(tables, secrets, audience),
    files,
  };
}
