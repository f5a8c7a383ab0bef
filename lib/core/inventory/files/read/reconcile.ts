import { InputError, type Group, type Inventory } from '../../../model';
import { union } from '../collections';
import { flattenGroup, withDescendants } from '../group-tree';
import { limitError, LIMITS } from '../limits';
import { ORDERED_GROUPS } from '../role-groups';
import type { DraftGroup, InventoryBuilder } from './builder';

export type Structure = Pick<Inventory, 'hosts' | 'groups' | 'members' | 'warnings'>;

/** Each group's longest distance from `all`. */
function measureDepths(groups: ReadonlyMap<string, DraftGroup>): Map<string, number> {
  const depths = new Map<string, number>();
  const depthOf = (name: string, below: string[]): number => {
    const known = depths.get(name);
    if (known !== undefined) return known;
    const path = [name, ...below];
    let depth = 0;
    for (const [parent, at] of groups.get(name)!.parents) {
      if (path.includes(parent)) {
        const loop = [parent, ...path.slice(0, path.indexOf(parent) + 1)].join(' > ');
        throw new InputError({ ...at, cause: `groups contain one another in a cycle: ${loop}` });
      }
      if (path.length <= LIMITS.nesting) depth = Math.max(depth, depthOf(parent, path) + 1);
      if (Math.max(depth, path.length) > LIMITS.nesting) throw limitError('nesting', at);
    }
    depths.set(name, depth);
    return depth;
  };
  for (const name of groups.keys()) depthOf(name, []);
  return depths;
}

function flattenAll(
  groups: ReadonlyMap<string, Group>,
  hostCount: number,
): Map<string, readonly string[]> {
  const members = new Map<string, readonly string[]>();
  let work = 0;
  for (const group of groups.values()) {
    for (const name of withDescendants(groups, group.name)) {
      const { hosts, children } = groups.get(name)!;
      work += hosts.length + children.length;
    }
    if (work > LIMITS.memberships) throw limitError('memberships', group.at);
  }
  for (const { name, hosts, children } of groups.values()) {
    const gainsHosts = children.length > 0 && hosts.length < hostCount;
    members.set(name, gainsHosts ? flattenGroup(groups, name) : hosts);
  }
  return members;
}

/** Ansible walks grandchildren through a Python set, whose order changes from run to run. */
export function hasUnstableOrder(groups: ReadonlyMap<string, Group>, name: string): boolean {
  const placed = new Set<string>();
  let level = [name];
  for (let forks = 0; level.length > 0;) {
    const hosts = level.flatMap((group) => groups.get(group)?.hosts ?? []);
    if (forks > 1 && hosts.some((host) => !placed.has(host))) return true;
    for (const host of hosts) placed.add(host);
    const children = level.map((group) => groups.get(group)?.children ?? []);
    forks = children.filter((list) => list.length > 0).length;
    level = [...new Set(children.flat())];
  }
  return false;
}

/** The hosts with no group, and first those that the file lists as such. */
function ungroupedIn({ hosts, groups }: InventoryBuilder): readonly string[] {
  const loose = [...hosts.values()].filter((host) => host.groups.length === 0);
  const listed = groups.get('ungrouped')!.hosts.names;
  return union([
    listed.filter((name) => hosts.get(name)!.groups.length === 0),
    loose.map(({ name }) => name),
  ]);
}

/** What Ansible does once the file is read: hangs loose groups under `all` and fills `ungrouped`. */
export function reconcile(builder: InventoryBuilder): Structure {
  const { hosts, groups: drafts, warnings } = builder;
  for (const { name, parents, at } of drafts.values()) {
    if (name !== 'all' && parents.size === 0) builder.addChild('all', name, at);
  }

  const depths = measureDepths(drafts);
  const groups = new Map<string, Group>();
  for (const draft of drafts.values()) {
    groups.set(draft.name, {
      ...draft,
      hosts: draft.name === 'ungrouped' ? ungroupedIn(builder) : draft.hosts.names,
      children: [...draft.children],
      parents: [...draft.parents.keys()],
      depth: depths.get(draft.name)!,
    });
  }
  const members = flattenAll(groups, hosts.size);
  for (const name of ORDERED_GROUPS.filter((group) => hasUnstableOrder(groups, group))) {
    const cause = `Ansible may order the hosts of ${name} differently on each run, because they come from the children of several child groups: list them in ${name} itself`;
    warnings.push({ ...groups.get(name)!.at, cause });
  }
  return { hosts, groups, members, warnings };
}
