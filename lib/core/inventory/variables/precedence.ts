import {
  valueFromJson,
  type Assignment,
  type Inventory,
  type Layer,
  type Release,
  type ValueMap,
  type VariableFile,
  type VariableTable,
} from '../../model';
import { blindSpots } from '../profile/ansible-config';
import { mergeHashes } from '../profile/merge-hashes';
import type { VariableKind } from '../releases/variable-record';
import { releaseVariable, SET_FACT_CONDITIONS } from '../releases/variables';

/** A place in the inventory that sets variables. Lists of these run from weakest to strongest. */
export interface Table {
  layer: Layer;
  group?: string;
  variables: VariableTable;
  encryptedFile?: string;
}

function fileTables(
  files: readonly VariableFile[] | undefined,
  layer: Layer,
  group?: string,
): Table[] {
  return (files ?? []).map(({ path, variables, encrypted }) => ({
    layer,
    group,
    variables,
    encryptedFile: encrypted ? path : undefined,
  }));
}

/** `groupNames` come sorted by name. A group made at run time is a child of `all`. */
export function groupTables(inventory: Inventory, groupNames: readonly string[]): Table[] {
  const depth = (name: string): number => inventory.groups.get(name)?.depth ?? 1;
  const priority = (name: string): number => inventory.groups.get(name)?.priority ?? 1;
  const ordered = [
    'all',
    ...groupNames.toSorted((a, b) => depth(a) - depth(b) || priority(a) - priority(b)),
  ];
  const inline = ordered.flatMap((group): Table[] => {
    const variables = inventory.groups.get(group)?.vars;
    return variables?.size ? [{ layer: 'inventory-group', group, variables }] : [];
  });
  const files = ordered.flatMap((group) =>
    fileTables(inventory.groupVarFiles.get(group), 'group_vars', group),
  );
  return [...inline, ...files];
}

export function hostTables(inventory: Inventory, host: string): Table[] {
  const variables = inventory.hosts.get(host)?.vars;
  const inline: Table[] = variables?.size ? [{ layer: 'inventory-host', variables }] : [];
  const files = inventory.hostVarFiles.get(host);
  return files ? inline.concat(fileTables(files, 'host_vars')) : inline;
}

export interface Candidates {
  assignments: readonly Assignment[];
  /** Encrypted files that stand above the last of those assignments. */
  encryptedFiles: readonly string[];
  /** Why the last assignment may not be the whole value. */
  doubt?: string;
}

const NO_FILES: readonly string[] = [];

export function candidatesIn(
  tables: readonly Table[],
  name: string,
  below: Candidates = { assignments: [], encryptedFiles: NO_FILES },
): Candidates {
  let found = below;
  for (const { layer, group, variables, encryptedFile } of tables) {
    if (encryptedFile) {
      found = { ...found, encryptedFiles: [...found.encryptedFiles, encryptedFile] };
    }
    const definition = variables.get(name);
    if (!definition) continue;
    const { file, line = null } = definition.at;
    const source = group ? { layer, file, line, group } : { layer, file, line };
    const assignments = [...found.assignments, { source, raw: definition.value }];
    found = { assignments, encryptedFiles: NO_FILES };
  }
  return found;
}

export function releaseAssignments(
  release: Release,
  kind: VariableKind,
  name: string,
): Assignment[] {
  const variable = releaseVariable(release, kind, name);
  if (!variable) return [];
  const { file, line, fact } = variable;
  const source = { layer: kind === 'set-facts' ? 'play-vars' : kind, file, line } as const;
  if ('is' in fact) return [{ source, raw: valueFromJson(fact.is) }];
  if ('like' in fact) return [{ source, raw: fact.like, upstreamText: 'restated' }];
  return [{ source, raw: fact.starts ?? '', upstreamText: 'not-recorded' }];
}

/** A task sees role defaults and role variables; `hostvars` does not. */
export type Sight = 'task' | 'hostvars';

/** What stands below and above a host's own variables, for every host with the same groups. */
export interface SharedLayers {
  below: Candidates;
  above: readonly Assignment[];
  /** What cannot be read, and outranks all of those. */
  hidden: readonly string[];
  /** Where mappings are merged: what cannot be read, at any rank. */
  mergedWith?: readonly string[];
}

const encryptedIn = (tables: readonly Table[]): string[] =>
  tables.flatMap(({ encryptedFile }) => encryptedFile ?? []);

export function sharedLayers(
  run: { inventory: Inventory; release: Release; extraVars: ValueMap },
  groups: readonly Table[],
  name: string,
  sight: Sight,
): SharedLayers {
  const { extraVarFiles, config } = run.inventory;
  const inTasks = (kind: VariableKind): Assignment[] =>
    sight === 'task' ? releaseAssignments(run.release, kind, name) : [];
  const fixed = [...inTasks('play-vars'), ...inTasks('role-vars')];
  if (!SET_FACT_CONDITIONS.has(name))
    fixed.push(...releaseAssignments(run.release, 'set-facts', name));
  const files = fileTables(extraVarFiles, 'extra-vars');
  const unseen = blindSpots(config);
  const { assignments, encryptedFiles } = candidatesIn(files, name, {
    assignments: fixed,
    encryptedFiles: fixed.length > 0 ? NO_FILES : unseen,
  });
  const raw = run.extraVars.get(name);
  const source = { layer: 'extra-vars', file: null, line: null } as const;
  const defaults = { assignments: inTasks('role-defaults'), encryptedFiles: [] };
  return {
    below: candidatesIn(groups, name, defaults),
    above: raw === undefined ? assignments : [...assignments, { source, raw }],
    hidden: raw === undefined ? encryptedFiles : NO_FILES,
    mergedWith: config?.mergesHashes
      ? [...unseen, ...encryptedIn([...groups, ...files])]
      : undefined,
  };
}

/** All that reaches a host: the shared layers around its own `tables`. */
export function candidatesOf(
  layers: SharedLayers,
  tables: readonly Table[],
  name: string,
): Candidates {
  const { below, above, hidden, mergedWith } = layers;
  const visible = candidatesIn(tables, name, below);
  if (above.length + hidden.length === 0 && !mergedWith) return visible;
  const assignments = [...visible.assignments, ...above];
  if (mergedWith && assignments.at(-1)?.raw instanceof Map)
    return { ...mergeHashes(assignments), encryptedFiles: [...mergedWith, ...encryptedIn(tables)] };
  const encryptedFiles = above.length > 0 ? hidden : [...visible.encryptedFiles, ...hidden];
  return { assignments, encryptedFiles };
}
