import type { Inventory, VariableTable } from '../../../model';
import { sameOrder } from '../collections';
import { groupsOfHost, hostVariables, mergeTables, ownTables } from '../host-variables';
import { sameValue } from '../values';
import type { Intent } from './intent';

function sameTable(left: VariableTable | undefined, right: VariableTable): boolean {
  if (left === right) return true;
  if ((left?.size ?? 0) !== right.size) return false;
  let isSame = true;
  right.forEach(({ value }, name) => (isSame &&= sameValue(left?.get(name)?.value, value)));
  return isSame;
}

function* groupFaults(intent: Intent, after: Inventory): Generator<string> {
  const { before, layout } = intent;
  for (const name of new Set([...layout.groups.keys(), ...after.groups.keys()])) {
    const [planned, actual] = [layout.groups.get(name), after.groups.get(name)];
    if (!actual && !before.groups.has(name) && planned?.hosts.length === 0) continue;
    if (!planned || !actual) return yield `${planned ? 'lose' : 'add'} the group ${name}`;
    if (name !== 'ungrouped' && !sameOrder(planned.hosts, actual.hosts)) {
      yield `leave the wrong hosts in ${name}`;
    }
    if (name !== 'all' && !sameOrder(planned.children, actual.children)) {
      yield `change the children of ${name}`;
    }
    // The variables on the line of a host that has a group's name are the group's.
    const isEdited = intent.removed.has(name) || intent.variables.has(name);
    if (!isEdited && !sameTable(before.groups.get(name)?.vars, actual.vars)) {
      yield `change the variables of ${name}`;
    }
  }
  for (const [name, order] of layout.wanted) {
    if (!sameOrder(order, after.members.get(name) ?? [])) yield `leave ${name} in the wrong order`;
  }
}

function* hostFaults(intent: Intent, after: Inventory): Generator<string> {
  const { before } = intent;
  const isLost = (name: string): boolean => !after.hosts.has(name) && intent.has(name);
  const lost = [...before.hosts.keys(), ...intent.added.keys()].find(isLost);
  if (lost !== undefined) yield `lose ${lost}`;
  for (const { name, vars } of after.hosts.values()) {
    if (!intent.has(name)) yield `leave ${name} in the inventory`;
    const asked = intent.variables.get(name);
    if (!asked) {
      if (!sameTable(before.hosts.get(name)?.vars, vars)) yield `change the variables of ${name}`;
      continue;
    }
    const actual = after.groups.has(name)
      ? hostVariables(after, name)
      : mergeTables(ownTables(after, name));
    const kept = intent.added.has(name) ? [] : mergeTables(ownTables(before, name));
    for (const [key, value] of new Map([...kept, ...asked])) {
      if (!sameValue(actual.get(key), value)) yield `give ${name} the wrong ${key}`;
    }
  }
}

/** A group that loses a parent may stand less deep, and so lose to other groups' variables. */
function* precedenceFaults(intent: Intent, after: Inventory): Generator<string> {
  for (const { parent, child } of intent.layout.unlinked) {
    for (const host of intent.before.members.get(child) ?? []) {
      if (intent.removed.has(host)) continue;
      const regrouped = withGroupsOf(intent.before, after, host);
      const actual = hostVariables(regrouped, host);
      for (const [key, value] of hostVariables(intent.before, host)) {
        if (sameValue(actual.get(key), value)) continue;
        yield `take ${child} out of the children of ${parent}, and that changes which group sets ${key} on ${host}`;
      }
    }
  }
}

/** `before`, with the tree of `after` and only the memberships that the host had. */
function withGroupsOf(before: Inventory, after: Inventory, name: string): Inventory {
  const host = before.hosts.get(name)!;
  const had = new Set(groupsOfHost(before, name));
  const groups = after.hosts.get(name)!.groups.filter((group) => had.has(group));
  return { ...before, groups: after.groups, hosts: new Map([[name, { ...host, groups }]]) };
}

/** The first way in which `after` is not what was meant, worded to follow "it would". */
export function firstFault(intent: Intent, after: Inventory): string | undefined {
  for (const faults of [hostFaults, groupFaults, precedenceFaults]) {
    for (const fault of faults(intent, after)) return fault;
  }
  return undefined;
}
