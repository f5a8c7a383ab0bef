import type { Inventory } from '../model/inventory';
import type { Resolution } from '../model/variables';
import type { Operand } from './jinja';
import {
  type Candidates,
  groupTables,
  hostTables,
  type SharedLayers,
  type Table,
} from './precedence';
import { type RunGroups, withAncestors } from './run-groups';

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
  outcomes: Map<string, Outcome>;
}

export interface HostContext {
  name: string;
  profile: Profile;
  tables: Table[];
  outcomes?: Map<string, Outcome>;
}

/** Gives each host's context, made when first asked for. */
export function hostContexts(
  inventory: Inventory,
  groups: RunGroups,
): (host: string) => HostContext {
  const contexts = new Map<string, HostContext>();
  const profiles = new Map<string, Profile>();

  function profileOf(host: string): Profile {
    const written = inventory.hosts.get(host)?.groups ?? [];
    const direct =
      written.length > 0 ? [...written, ...(groups.joined.get(host) ?? [])] : ['ungrouped'];
    const key = direct.join('\0');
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

  return (name) => {
    let context = contexts.get(name);
    if (!context) {
      context = { name, profile: profileOf(name), tables: hostTables(inventory, name) };
      contexts.set(name, context);
    }
    return context;
  };
}

/** Whether the outcome is the same for this host as for any other with its groups. */
function isShared(host: HostContext, { reads }: Outcome): boolean {
  if (reads.has('inventory_hostname')) return false;
  for (const { variables, encryptedFile } of host.tables) {
    if (encryptedFile) return false;
    for (const name of reads) if (variables.has(name)) return false;
  }
  return true;
}

export function recall(host: HostContext, key: string): Outcome | undefined {
  const shared = host.profile.outcomes.get(key);
  return shared && isShared(host, shared) ? shared : host.outcomes?.get(key);
}

export function remember(host: HostContext, key: string, outcome: Outcome): void {
  const outcomes = isShared(host, outcome) ? host.profile.outcomes : (host.outcomes ??= new Map());
  outcomes.set(key, outcome);
}
