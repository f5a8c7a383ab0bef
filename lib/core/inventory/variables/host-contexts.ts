import type { Inventory, Resolution } from '../../model';
import type { Operand } from './jinja/operand';
import {
  groupTables,
  hostTables,
  type Candidates,
  type SharedLayers,
  type Table,
} from './precedence';
import { withAncestors, type RunGroups } from './run-groups';

/** One variable's evaluation, made as if the encrypted files set nothing. */
export interface Outcome {
  operand: Operand;
  candidates: Candidates;
  /** The host's own variables that went into it, however indirectly. */
  reads: Set<string>;
  encryptedFiles: Set<string>;
  resolution?: Resolution;
}

/** What hosts with the same groups have in common. */
export interface Profile {
  groupNames: string[];
  tables: Table[];
  layers: Map<string, SharedLayers>;
  /** Each holds for every host that sets none of `reads` itself. */
  outcomes: Map<string, { outcome: Outcome; reads: readonly string[] }>;
}

export interface HostContext {
  name: string;
  profile: Profile;
  tables: Table[];
  outcomes: Map<string, Outcome> | undefined;
}

/** Gives each host's context, made when first asked for. */
export function hostContexts(
  inventory: Inventory,
  groups: RunGroups,
): { contextOf(host: string): HostContext; profileOf(host: string): Profile } {
  const contexts = new Map<string, HostContext>();
  const profiles = new Map<string, Profile>();

  function profileOf(host: string): Profile {
    const written = inventory.hosts.get(host)?.groups ?? [];
    const joined = groups.joined.get(host);
    const direct = written.length === 0 ? ['ungrouped'] : joined ? written.concat(joined) : written;
    const key = direct.length === 1 ? direct[0]! : direct.join('\0');
    let profile = profiles.get(key);
    if (!profile) {
      const groupNames = [...withAncestors(inventory, direct)]
        .filter((name) => name !== 'all')
        .sort();
      profile = {
        groupNames,
        tables: groupTables(inventory, groupNames),
        layers: new Map(),
        outcomes: new Map(),
      };
      profiles.set(key, profile);
    }
    return profile;
  }

  function create(name: string): HostContext {
    const tables = hostTables(inventory, name);
    const context = { name, profile: profileOf(name), tables, outcomes: undefined };
    contexts.set(name, context);
    return context;
  }

  // Most callers ask many things of one host before they go on to the next.
  let latest: HostContext | undefined;
  function contextOf(name: string): HostContext {
    if (latest?.name !== name) latest = contexts.get(name) ?? create(name);
    return latest;
  }
  return { contextOf, profileOf };
}

/** Whether the host has, or may have, a value of its own for any of these variables. */
function setsAny(host: HostContext, names: readonly string[]): boolean {
  for (const { variables, encryptedFile } of host.tables) {
    if (encryptedFile) return true;
    for (const name of names) if (variables.has(name)) return true;
  }
  return false;
}

export function recall(host: HostContext, key: string): Outcome | undefined {
  const shared = host.profile.outcomes.get(key);
  return shared && !setsAny(host, shared.reads) ? shared.outcome : host.outcomes?.get(key);
}

export function remember(host: HostContext, key: string, outcome: Outcome): void {
  const reads = [...outcome.reads];
  const isShared = !outcome.reads.has('inventory_hostname') && !setsAny(host, reads);
  if (isShared) host.profile.outcomes.set(key, { outcome, reads });
  else (host.outcomes ??= new Map()).set(key, outcome);
}
