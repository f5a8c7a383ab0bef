import {
  InputError,
  type Inventory,
  type InventoryEdit,
  type SourceFile,
  type ValueMap,
  type VariableEdit,
} from '../../../model';
import { hostsFileOf, readInventory } from '../read';
import type { Listing } from '../read/builder';
import { readHostsFile } from '../read/hosts-file';
import { sameValue } from '../values';
import { writeOutAliases } from './aliases';
import { listChange, type Assignments, type Changes, type ListChange } from './changes';
import { fitsIni } from './ini-values';
import { IniWriter } from './ini-writer';
import { Intent } from './intent';
import { listingsByHost } from './listings';
import { SavedListWriter } from './saved-list-writer';
import { editVariables } from './variable-edits';
import { firstFault } from './verify';
import { YamlWriter } from './yaml-writer';

interface Writer {
  rearrange(changes: Changes): SourceFile;
  assign(assignments: Assignments): SourceFile;
}

function writerFor(file: SourceFile): Writer {
  const { outline } = readHostsFile(file);
  if (outline.kind === 'ini') return new IniWriter(file, outline);
  return outline.kind === 'yaml'
    ? new YamlWriter(file, outline)
    : new SavedListWriter(file, outline);
}

/** Writes what belongs in `host_vars/`, and returns each host's share for the hosts file. */
function shareOutVariables(intent: Intent): Map<string, ValueMap> {
  const { before, files } = intent;
  const shares = new Map<string, ValueMap>();
  for (const [host, vars] of intent.variables) {
    const added = intent.added.get(host);
    const habit = added?.habit ?? intent.habitLike(host);
    const notInFiles = files.update(host, vars);
    const [inline, filed]: [ValueMap, ValueMap] = [new Map(), new Map()];
    for (const [name, value] of vars) {
      const present = added ? undefined : before.hosts.get(host)!.vars.get(name);
      const fits = before.format !== 'ini' || fitsIni(value);
      if (present && fits) {
        if (!sameValue(present.value, value)) inline.set(name, value);
      } else if (notInFiles.has(name)) {
        const toFile = (!fits || habit.prefersFile(name)) && files.canAppend(host);
        (toFile ? filed : inline).set(name, value);
      }
    }
    files.append(host, filed, habit);
    shares.set(host, inline);
  }
  return shares;
}

function changesFor(intent: Intent, shares: ReadonlyMap<string, ValueMap>): Changes {
  const { added, layout, removed } = intent;
  const lists = new Map<string, ListChange>();
  for (const [group, { hosts }] of layout.groups) {
    const change = listChange(intent.listed.get(group) ?? [], hosts, removed);
    if (change) lists.set(group, change);
  }
  const changed = [...shares].filter(([host, vars]) => !added.has(host) && vars.size > 0);
  return {
    lists,
    removed,
    unlinked: layout.unlinked,
    singledOut: new Set(changed.map(([host]) => host)),
    inline: new Map(
      [...added].map(([host, { group }]) => [host, { group, vars: shares.get(host)! }]),
    ),
  };
}

/** A variable changes on every entry that sets it; a new one joins the host's others. */
function assignmentsFor(file: SourceFile, variables: [string, ValueMap][]): Assignments {
  const { listings } = readHostsFile(file).outline;
  const byHost = listingsByHost<Listing>(
    listings,
    variables.map(([host]) => host),
  );
  const assignments = new Map<Listing, ValueMap>();
  for (const [host, vars] of variables) {
    const entries = byHost.get(host) ?? [];
    const main = entries.find((entry) => entry.vars.size > 0) ?? entries[0];
    for (const entry of entries) {
      const belongs = ([name]: [string, unknown]): boolean =>
        entry.vars.has(name) || (entry === main && !entries.some((other) => other.vars.has(name)));
      const own = new Map([...vars].filter(belongs));
      if (own.size > 0) assignments.set(entry, own);
    }
  }
  return assignments;
}

/** Returns the edited inventory, or what would be wrong with it. */
function attempt(
  intent: Intent,
  original: SourceFile,
  changes: Changes,
  shares: ReadonlyMap<string, ValueMap>,
): Inventory | string {
  let file = writerFor(original).rearrange(changes);
  try {
    readHostsFile(file, original);
    const variables = [...shares].filter(([host]) => changes.singledOut.has(host));
    if (variables.length > 0) {
      const rearranged = file;
      file = writerFor(file).assign(assignmentsFor(file, variables));
      readHostsFile(file, rearranged);
    }
    const files = [...new Map(intent.files.byPath).set(file.path, file).values()];
    const after = readInventory({ hostsFile: file.path, files });
    return firstFault(intent, after) ?? after;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return `leave a file that cannot be read (${error.problems[0]?.cause})`;
  }
}

/** The result is read back and compared with what was meant; where the two differ this throws InputError. */
function editHosts(inventory: Inventory, edits: readonly InventoryEdit[]): Inventory {
  if (edits.length === 0) return inventory;
  const file = hostsFileOf(inventory.source);
  const { outline } = readHostsFile(file);
  const intent = new Intent(inventory, outline.listings, edits);
  const shares = shareOutVariables(intent);
  const changes = changesFor(intent, shares);

  let result = attempt(intent, file, changes, shares);
  const taken = [...changes.lists.values()].flatMap((change) => [...change.taken]);
  const hosts = new Set([...taken, ...changes.singledOut]);
  // Aliases are written out only where the edit fails with them: the hosts' first, then the groups'.
  for (const groups of [new Set<string>(), new Set(changes.lists.keys())]) {
    if (typeof result !== 'string' || outline.kind !== 'yaml') break;
    const unshared = writeOutAliases(file, outline, { hosts, groups });
    if (unshared !== file) result = attempt(intent, unshared, changes, shares);
  }
  if (typeof result !== 'string') return result;
  const advice =
    changes.unlinked.length > 0
      ? 'Give the host both roles, or list the hosts of both groups by name'
      : 'Give each host an entry of its own in each group, with its variables in one place';
  const cause = `this change cannot be written here: it would ${result}. ${advice}, and import the inventory again`;
  throw new InputError({ file: file.path, cause });
}

/** Applies edits, changing only the lines that it must. */
export function editInventory(
  inventory: Inventory,
  edits: readonly (InventoryEdit | VariableEdit)[],
): Inventory {
  const ofHosts = edits.filter((edit) => 'host' in edit);
  const ofVariables = edits.filter((edit): edit is VariableEdit => !('host' in edit));
  return editHosts(ofVariables.reduce(editVariables, inventory), ofHosts);
}
