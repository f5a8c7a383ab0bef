import {
  Float,
  InputError,
  locate,
  type Definition,
  type Problem,
  type SourceLocation,
  type VariableTable,
} from '../../../model';
import { withoutMisplacedValue } from '../../secrets/known-variables';
import { FEW } from '../collections';
import { splitPort } from '../host-address';
import { expandHostRange } from '../host-range';
import { limitError, LIMITS, spend } from '../limits';
import { weightOf } from '../weights';
import { HostNames } from './host-names';

export interface DraftHost {
  name: string;
  groups: string[];
  /** Shared with its listing, until something else sets a variable on the host. */
  vars: VariableTable;
  at: SourceLocation;
}

export interface DraftGroup {
  name: string;
  hosts: HostNames;
  children: Set<string>;
  /** With the place of each link. */
  parents: Map<string, SourceLocation>;
  priority: number;
  vars: Map<string, Definition>;
  at: SourceLocation;
}

/** One line or key of the hosts file that puts hosts in a group. */
export interface Listing {
  group: string;
  /** As written, with any range and port. */
  pattern: string;
  hosts: readonly string[];
  vars: ReadonlyMap<string, Definition>;
}

/** With no range and no port, as nearly every name in a large file is. */
const PLAIN_NAME = /^\w[\w.-]{0,252}$/;
const NO_GROUPS: string[] = [];
export const NO_VARIABLES: VariableTable = new Map();

/** Collects what a hosts file says, in its order, whatever its format. */
export class InventoryBuilder {
  readonly hosts = new Map<string, DraftHost>();
  readonly groups = new Map<string, DraftGroup>();
  readonly warnings: Problem[] = [];
  private readonly ownTables = new Map<DraftHost, Map<string, Definition>>();

  constructor(readonly file: string) {
    this.addChild('all', 'ungrouped', { file });
  }

  addGroup(name: string, at: SourceLocation): DraftGroup {
    let group = this.groups.get(name);
    if (!group) {
      if (this.groups.size >= LIMITS.groups) throw limitError('groups', at);
      const [hosts, children] = [new HostNames(), new Set<string>()];
      group = { name, hosts, children, parents: new Map(), priority: 1, vars: new Map(), at };
      this.groups.set(name, group);
    }
    if (group.at.line === undefined) group.at = at;
    return group;
  }

  addChild(parent: string, child: string, at: SourceLocation): void {
    this.spend(1, 0, at);
    this.addGroup(parent, at).children.add(child);
    this.addGroup(child, at).parents.set(parent, at);
  }

  /** Adds the hosts that a pattern names, and returns them. */
  addHosts(
    group: string,
    pattern: string,
    vars: ReadonlyMap<string, Definition>,
    at: SourceLocation,
  ): string[] {
    if (PLAIN_NAME.test(pattern)) {
      this.spend(1, vars.size, at);
      const host = this.addHost(group, pattern, at);
      this.assign(host, vars);
      return [host.name];
    }
    let names: string[];
    let port: number | undefined;
    try {
      const split = splitPort(withoutMisplacedValue(pattern));
      port = split.port;
      names = expandHostRange(split.address);
    } catch (error) {
      throw locate(error, at);
    }
    if (names.length === 0) {
      this.warnings.push({ ...at, cause: `${pattern} names no host: it ends before it begins` });
    }
    this.spend(names.length, names.length * vars.size, at);
    for (const { value } of vars.values())
      spend('aliasedValues', names.length * weightOf(value), at);
    for (const name of names) {
      // Only a host's first mention can give it a port.
      if (port && !this.hosts.has(name)) {
        this.ownTable(this.addHost(group, name, at)).set('ansible_port', { value: port, at });
      }
      this.assign(this.addHost(group, name, at), vars);
    }
    return names;
  }

  private assign(host: DraftHost, vars: VariableTable): void {
    if (vars.size === 0) return;
    if (host.vars === NO_VARIABLES && !this.groups.has(host.name)) host.vars = vars;
    else for (const [key, definition] of vars) this.setVariable(host.name, key, definition);
  }

  addHost(groupName: string, name: string, at: SourceLocation): DraftHost {
    const known = this.hosts.get(name);
    const host = known ?? this.newHost(name, at);
    const isImplicit = groupName === 'all' || groupName === 'ungrouped';
    const mayBeThere =
      known !== undefined &&
      (isImplicit || known.groups.length > FEW || known.groups.includes(groupName));
    const isAdded = this.addGroup(groupName, at).hosts.add(host.name, mayBeThere);
    if (isAdded && !isImplicit) this.join(host, groupName);
    return host;
  }

  /** As in Ansible, a group takes the variables of a host that has its name. */
  setVariable(owner: string, key: string, definition: Definition): void {
    const group = this.groups.get(owner);
    const host = this.hosts.get(owner);
    if (group && key === 'ansible_group_priority') group.priority = priorityOf(definition);
    else if (group) group.vars.set(key, definition);
    else if (host) this.ownTable(host).set(key, definition);
  }

  private newHost(name: string, at: SourceLocation): DraftHost {
    if (!name) throw new InputError({ ...at, cause: 'a host name is empty' });
    if (this.hosts.size >= LIMITS.hosts) throw limitError('hosts', at);
    const host = { name, groups: NO_GROUPS, vars: NO_VARIABLES, at };
    this.hosts.set(name, host);
    return host;
  }

  /** An array that is pushed to keeps room for many more, and most hosts have one group. */
  private join(host: DraftHost, group: string): void {
    if (host.groups === NO_GROUPS) host.groups = [group];
    else host.groups.push(group);
  }

  private ownTable(host: DraftHost): Map<string, Definition> {
    const table = this.ownTables.get(host) ?? new Map(host.vars);
    this.ownTables.set(host, table);
    host.vars = table;
    return table;
  }

  private spend(entries: number, assignments: number, at: SourceLocation): void {
    spend('entries', entries, at);
    if (assignments > 0) spend('assignments', assignments, at);
  }
}

function priorityOf({ value, at }: Definition): number {
  if (value instanceof Float) return Math.trunc(value.value);
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (typeof value === 'string' && /^\s*[-+]?\d+\s*$/.test(value)) return Number(value);
  throw new InputError({ ...at, cause: 'ansible_group_priority must be a whole number' });
}
