import type { Inventory, SourceFile } from '../../../model';
import type { Listing } from '../read/builder';
import { ROLE_OF_GROUP } from '../role-groups';
import { listingsByHost } from './listings';

/** How the inventory writes a host, going by one that is already there. */
export interface Habit {
  /** `all`, or `ungrouped` for the top of an INI file, where every host is declared there. */
  roster?: string;
  /** The group under which the variables stand. */
  variablesGroup?: string;
  /** Whether a variable belongs in `host_vars/`. */
  prefersFile(name: string): boolean;
  newFile(host: string): SourceFile;
}

/** The last host of these groups, or else of any role. */
export function peerIn(inventory: Inventory, groups: readonly string[]): string | undefined {
  const candidates = [...groups.toReversed(), ...ROLE_OF_GROUP.keys(), 'all'];
  return candidates.map((group) => inventory.members.get(group)?.at(-1)).find(Boolean);
}

export function habitOf(inventory: Inventory, listings: readonly Listing[], peer = ''): Habit {
  const entries = listingsByHost(listings, [peer]).get(peer) ?? [];
  const inline = inventory.hosts.get(peer)?.vars ?? new Map();
  const files = (inventory.hostVarFiles.get(peer) ?? []).filter((file) => !file.encrypted);
  const model = inventory.source.files.find(({ path }) => path === files[0]?.path);
  const suffix = model?.path.slice(`host_vars/${peer}`.length) ?? '.yml';
  return {
    roster: entries.find(({ group }) => group === 'all' || group === 'ungrouped')?.group,
    variablesGroup: entries.find(({ vars }) => vars.size > 0)?.group,
    prefersFile: (name) =>
      files.some((file) => file.variables.has(name)) || (files.length > 0 && inline.size === 0),
    newFile: (host) => {
      const start = suffix.endsWith('.json') ? '{}\n' : /^---\r?\n/.exec(model?.text ?? '')?.[0];
      const path = `host_vars/${host}${suffix.replace(`/${peer}.`, `/${host}.`)}`;
      return { path, text: start ?? '', encoding: 'utf-8' };
    },
  };
}
