import type { Inventory } from './inventory';
import type { Value } from './value';

/** Ansible's precedence, lowest first. */
export const LAYERS = [
  'role-defaults',
  'inventory-group',
  'group_vars',
  'inventory-host',
  'host_vars',
  'play-vars',
  'role-vars',
  'extra-vars',
] as const;
export type Layer = (typeof LAYERS)[number];

export interface VariableSource {
  layer: Layer;
  /** In the inventory, or in the Kubespray checkout for role and play layers. Null for `-e`. */
  file: string | null;
  line: number | null;
  group?: string;
}

export interface Assignment {
  source: VariableSource;
  /** As written, untemplated. */
  raw: Value;
  /** For Kubespray's own logic, `raw` is our `restated` form of it, or at most how it starts. */
  upstreamText?: 'restated' | 'not-recorded';
}

export type Resolution =
  | { state: 'known'; value: Value; winner: Assignment; overridden: Assignment[] }
  /** Encrypted, or a template that cannot be evaluated without running Ansible. */
  | {
      state: 'unknown';
      reason: string;
      winner?: Assignment;
      overridden: Assignment[];
      /** The files, encrypted whole, that could change the answer. */
      encryptedFiles?: string[];
      /** The value if those files do not set it, or anything that it refers to. */
      presumed?: Value;
      /** Nothing but those files could define it. */
      presumedUndefined?: boolean;
      /** The text before the first unknown part of a template, such as a URL's server. */
      prefix?: string;
    }
  | { state: 'undefined' };

/** An inventory as a Kubespray run sees it: with its run-time groups, defaults and templating. */
export interface RunView {
  inventory: Inventory;
  /** Flattened and ordered, with the groups that Kubespray builds while it runs. */
  groups: ReadonlyMap<string, readonly string[]>;
  resolve(host: string, name: string): Resolution;
  /**
   * A quick way to the same values, where each host has a literal of its own, its own name, or
   * nothing. Undefined for any other variable.
   */
  plain(name: string): ((host: string) => Value | undefined) | undefined;
  /** Every assignment that reaches the host, weakest first, without evaluating any. */
  assignments(host: string, name: string): readonly Assignment[];
  /** The host's `group_names`, with ancestors and run-time groups. */
  groupNames(host: string): readonly string[];
}
