import type { Problem, SourceLocation } from './problem';
import type { AnsibleConfig, Profile } from './profile';
import type { InventorySource, SourceFile } from './source';
import type { Value, ValueMap } from './value';

/** One assignment of a variable, untemplated. */
export interface Definition {
  value: Value;
  at: SourceLocation;
}
export type VariableTable = ReadonlyMap<string, Definition>;

export interface Host {
  name: string;
  /** The groups that list the host themselves, without their ancestors, `all` or `ungrouped`. */
  groups: readonly string[];
  /** Set in the hosts file. */
  vars: VariableTable;
  at: SourceLocation;
}

export interface Group {
  name: string;
  /** The hosts that the group lists itself, in order. */
  hosts: readonly string[];
  children: readonly string[];
  parents: readonly string[];
  depth: number;
  priority: number;
  /** Set in the hosts file. */
  vars: VariableTable;
  at: SourceLocation;
}

export interface VariableFile {
  path: string;
  variables: VariableTable;
  /** Encrypted whole with Vault: it may set anything, and `variables` is empty. */
  encrypted: boolean;
  /** Why a file that `ansible-inventory` never opens cannot be read. `encrypted` is set too. */
  unreadable?: Problem;
}

export interface ExtraVarsFile extends VariableFile {
  /** As the profile has it. */
  entry: string;
  /** The entry counts from the hosts file's folder, and not from where commands are run. */
  isFromHostsFolder: boolean;
}

/** An inventory as `ansible-inventory` sees it. Treat it as immutable: edits share its parts. */
export interface Inventory {
  source: InventorySource;
  format: 'ini' | 'yaml' | 'json';
  hosts: ReadonlyMap<string, Host>;
  groups: ReadonlyMap<string, Group>;
  /** Each group's hosts in Ansible's order, children flattened. */
  members: ReadonlyMap<string, readonly string[]>;
  /** In load order, by group name; also for names that the hosts file does not define. */
  groupVarFiles: ReadonlyMap<string, readonly VariableFile[]>;
  hostVarFiles: ReadonlyMap<string, readonly VariableFile[]>;
  profile?: Profile;
  /** The profile's `-e @file`s, weakest first. */
  extraVarFiles?: readonly ExtraVarsFile[];
  config?: AnsibleConfig;
  warnings: readonly Problem[];
}

export type Position = 'first' | 'last';

export type InventoryEdit =
  | {
      op: 'add-host';
      host: string;
      /** A group that does not exist is created. A parent of listed groups is passed over. */
      groups: readonly string[];
      position: Position;
      vars: ValueMap;
      /** A rebuilt host's `host_vars` files, put back as they were. */
      varsFiles?: readonly SourceFile[];
    }
  | { op: 'add-to-groups'; host: string; groups: readonly string[]; position: Position }
  | { op: 'remove-host'; host: string }
  /** `position` is in the flattened group, so this may reorder or edit child groups. */
  | { op: 'move-host'; host: string; group: string; position: Position }
  /** Changes each variable where the host already sets it, or adds it. */
  | { op: 'set-host-vars'; host: string; vars: ValueMap };
