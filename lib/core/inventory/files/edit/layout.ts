import type { Inventory, Position } from '../../../model';
import { sameOrder } from '../collections';
import { flattenGroup, reachable, withDescendants } from '../group-tree';
import { ORDERED_GROUPS, ROLE_OF_GROUP } from '../role-groups';

export interface LayoutGroup {
  hosts: string[];
  children: string[];
  parents: string[];
}

export interface Link {
  parent: string;
  child: string;
}

function put(list: string[], host: string, position: Position): void {
  if (position === 'first') list.unshift(host);
  else list.push(host);
}

function take(list: string[], name: string): boolean {
  const index = list.indexOf(name);
  if (index >= 0) list.splice(index, 1);
  return index >= 0;
}

/** Who is listed where. Edits are worked out here first, so that the text is rewritten once. */
export class Layout {
  readonly groups = new Map<string, LayoutGroup>();
  /** The flattened order that each group whose order matters must end with. */
  readonly wanted = new Map<string, string[]>();
  readonly unlinked: Link[] = [];
  private readonly moves: { host: string; group: string; position: Position }[] = [];
  private readonly listedIn = new Map<string, string[]>();

  constructor(
    private readonly before: Inventory,
    listed: ReadonlyMap<string, readonly string[]>,
  ) {
    for (const { name, children, parents } of before.groups.values()) {
      const hosts = [...(listed.get(name) ?? [])];
      this.groups.set(name, { hosts, children: [...children], parents: [...parents] });
    }
    for (const name of ORDERED_GROUPS) this.wanted.set(name, [...(before.members.get(name) ?? [])]);
  }

  /** With ancestors. */
  groupsOf(host: string): Set<string> {
    return this.withAncestors(['all', ...this.ownGroups(host)]);
  }

  /** Makes the host a member of `asked`, and returns the groups that now list it for that. */
  join(host: string, asked: readonly string[], position: Position): string[] {
    const already = this.groupsOf(host);
    const missing = [...new Set(asked)].filter((name) => !already.has(name));
    for (const name of missing) {
      if (!this.groups.has(name))
        this.groups.set(name, { hosts: [], children: [], parents: ['all'] });
    }
    this.keepOutOfOtherRoles(missing, already);
    const implied = this.withAncestors(missing.flatMap((name) => this.group(name).parents));
    const targets = missing.filter((name) => !implied.has(name));
    for (const name of targets) this.list(name, host, position);
    for (const name of this.withAncestors(targets)) {
      const order = this.wanted.get(name);
      if (order && !already.has(name)) put(order, host, position);
    }
    return targets;
  }

  list(group: string, host: string, position: Position): void {
    put(this.group(group).hosts, host, position);
    this.listedIn.set(host, [...this.ownGroups(host), group]);
  }

  remove(host: string): void {
    for (const name of ['all', 'ungrouped', ...this.ownGroups(host)]) {
      take(this.group(name).hosts, host);
    }
    for (const order of this.wanted.values()) take(order, host);
    this.listedIn.set(host, []);
  }

  move(host: string, group: string, position: Position): void {
    const role = ROLE_OF_GROUP.get(group);
    // A group's old name is often a child of its new one, and both mean the same order.
    const namesakes = [...this.withAncestors([group])].filter(
      (name) => name === group || (role && ROLE_OF_GROUP.get(name) === role),
    );
    for (const name of namesakes) {
      const order = this.wanted.get(name) ?? flattenGroup(this.groups, name);
      take(order, host);
      put(order, host, position);
      this.wanted.set(name, order);
      this.moves.push({ host, group: name, position });
    }
  }

  /** Brings about the wanted orders, children before their parents. */
  settle(): void {
    const size = (name: string): number => withDescendants(this.groups, name).size;
    const settled: string[] = [];
    for (const name of [...this.wanted.keys()].sort((a, b) => size(a) - size(b))) {
      settled.push(name);
      if (!this.isInOrder(name) && !this.moveWhereListed(name, settled)) this.spellOut(name);
    }
  }

  private group(name: string): LayoutGroup {
    return this.groups.get(name)!;
  }

  private ownGroups(host: string): readonly string[] {
    return this.listedIn.get(host) ?? this.before.hosts.get(host)?.groups ?? [];
  }

  private withAncestors(names: readonly string[]): Set<string> {
    return reachable(names, (name) => this.groups.get(name)?.parents);
  }

  private isInOrder(name: string): boolean {
    return sameOrder(flattenGroup(this.groups, name), this.wanted.get(name)!);
  }

  /** Under `[etcd:children] kube_control_plane`, a new control plane would join etcd unasked. */
  private keepOutOfOtherRoles(joining: string[], already: ReadonlySet<string>): void {
    if (!joining.some((name) => ROLE_OF_GROUP.has(name))) return;
    const roles = new Set([...joining, ...already].map((name) => ROLE_OF_GROUP.get(name)));
    for (const parent of this.withAncestors(joining)) {
      const role = ROLE_OF_GROUP.get(parent);
      if (!role || roles.has(role)) continue;
      const reached = this.withAncestors(joining);
      for (const child of this.group(parent).children.filter((name) => reached.has(name))) {
        this.unlink({ parent, child });
      }
    }
  }

  private unlink({ parent, child }: Link): void {
    take(this.group(parent).children, child);
    take(this.group(child).parents, parent);
    this.unlinked.push({ parent, child });
    const remaining = new Set(flattenGroup(this.groups, parent));
    for (const host of flattenGroup(this.groups, child)) {
      if (!remaining.has(host)) this.list(parent, host, 'last');
    }
  }

  /** Tries each move on the lines that already list the host, and keeps it if that is enough. */
  private moveWhereListed(name: string, settled: readonly string[]): boolean {
    const lists = [...withDescendants(this.groups, name)].map((group) => this.group(group));
    const saved = lists.map(({ hosts }) => [...hosts]);
    for (const { host, position } of this.moves.filter(({ group }) => group === name)) {
      const list = lists.find(({ hosts }) => take(hosts, host));
      if (list) put(list.hosts, host, position);
    }
    if (settled.every((group) => this.isInOrder(group))) return true;
    lists.forEach((list, index) => (list.hosts = saved[index]!));
    return false;
  }

  /** A group's own hosts come before its children's, so listing members fixes their order. */
  private spellOut(name: string): void {
    const group = this.group(name);
    const order = this.wanted.get(name)!;
    const own = new Set(group.hosts);
    let needed = order.length;
    for (const host of flattenGroup(this.groups, name).reverse()) {
      if (host === order[needed - 1] && !own.has(host)) needed--;
    }
    group.hosts = order.slice(0, needed);
  }
}
