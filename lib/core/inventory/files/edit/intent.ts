import {
  hostNameSchema,
  InputError,
  type Inventory,
  type InventoryEdit,
  type ValueMap,
} from '../../../model';
import type { Listing } from '../read/builder';
import { habitOf, peerIn, type Habit } from './habits';
import { HostFiles } from './host-files';
import { Layout } from './layout';
import { listedHosts } from './listings';

const refuse = (cause: string): InputError => new InputError({ cause });

function checkNewName(name: string, what: string): void {
  if (hostNameSchema.safeParse(name).success && !name.startsWith('.')) return;
  throw refuse(`${JSON.stringify(name)} cannot be the name of a ${what}`);
}

/** What a batch of edits comes to, before any of the hosts file's text is touched. */
export class Intent {
  readonly listed: ReadonlyMap<string, readonly string[]>;
  readonly layout: Layout;
  readonly files: HostFiles;
  readonly removed = new Set<string>();
  /** With the habit to follow, and the group under which to write the variables. */
  readonly added = new Map<string, { habit: Habit; group: string }>();
  /** The variables to set, on new and old hosts alike. */
  readonly variables = new Map<string, ValueMap>();
  private readonly habits = new Map<string | undefined, Habit>();

  constructor(
    readonly before: Inventory,
    private readonly listings: readonly Listing[],
    edits: readonly InventoryEdit[],
  ) {
    this.listed = listedHosts(before, listings);
    this.layout = new Layout(before, this.listed);
    this.files = new HostFiles(before.source.files);
    for (const edit of edits) this.apply(edit);
    this.layout.settle();
  }

  has(host: string): boolean {
    return this.added.has(host) || (this.before.hosts.has(host) && !this.removed.has(host));
  }

  habitLike(peer: string | undefined): Habit {
    if (!this.habits.has(peer)) this.habits.set(peer, habitOf(this.before, this.listings, peer));
    return this.habits.get(peer)!;
  }

  private apply(edit: InventoryEdit): void {
    const { host } = edit;
    if (edit.op === 'add-host') return this.add(edit);
    if (!this.has(host)) throw refuse(`${host} is not in the inventory`);
    switch (edit.op) {
      case 'add-to-groups':
        this.checkGroups(edit.groups);
        this.layout.join(host, edit.groups, edit.position);
        return;
      case 'move-host':
        if (!this.layout.groupsOf(host).has(edit.group)) {
          throw refuse(`${host} is not in ${edit.group}`);
        }
        return this.layout.move(host, edit.group, edit.position);
      case 'set-host-vars':
        return this.setVariables(host, edit.vars);
      case 'remove-host':
        this.layout.remove(host);
        this.files.remove(host);
        this.variables.delete(host);
        this.added.delete(host);
        this.removed.add(host);
    }
  }

  private add(edit: Extract<InventoryEdit, { op: 'add-host' }>): void {
    const { host, groups, position } = edit;
    if (this.has(host)) {
      const at = this.before.hosts.get(host)?.at;
      throw new InputError({ ...at, cause: `${host} is already in the inventory` });
    }
    if (!this.before.hosts.has(host)) {
      checkNewName(host, 'host');
      if (this.layout.groups.has(host) || groups.includes(host)) {
        throw refuse(`${host} is the name of a group, so it cannot be a host's`);
      }
    }
    this.checkGroups(groups);
    const targets = this.layout.join(host, groups, position);
    const habit = this.habitLike(this.before.hosts.has(host) ? host : peerIn(this.before, targets));
    const roster = habit.roster ?? (targets.length === 0 ? 'all' : undefined);
    if (roster && !targets.includes(roster)) this.layout.list(roster, host, 'last');
    const places = roster ? [roster, ...targets] : targets;
    const group = places.find((name) => name === habit.variablesGroup) ?? places[0]!;
    this.added.set(host, { habit, group });
    this.files.restore(host, edit.varsFiles ?? []);
    this.setVariables(host, edit.vars);
  }

  private checkGroups(groups: readonly string[]): void {
    for (const group of groups.filter((name) => !this.layout.groups.has(name))) {
      checkNewName(group, 'group');
      if (this.has(group))
        throw refuse(`${group} is the name of a host, so it cannot be a group's`);
    }
  }

  private setVariables(host: string, vars: ValueMap): void {
    for (const name of vars.keys()) {
      if (!/^[A-Za-z_]\w*$/.test(name)) {
        throw refuse(`${JSON.stringify(name)} cannot be a variable: use letters, digits and _`);
      }
    }
    this.variables.set(host, new Map([...(this.variables.get(host) ?? []), ...vars]));
  }
}
