import { KUBESPRAY_LAYERS, sameValue, variablesSetByHosts } from '../../inventory';
import {
  groupBy,
  type Assignment,
  type Definition,
  type RunView,
  type VariableFile,
  type VariableTable,
} from '../../model';
import type { InventoryRule, Report } from '../rule';
import { listOf, membersOf } from './nodes';

interface Shadowed {
  name: string;
  definition: Definition;
  by: Assignment;
}

export const shadowedVariable: InventoryRule = {
  id: 'shadowed-variable',
  title: 'Every line in the inventory has an effect',
  severity: 'note',
  firesWhen:
    'Another value overrides a variable on every host that it reaches, or a variables file belongs to no group or host.',
  why: 'Someone who reads or edits that line will expect a value that no host gets.',
  fix: 'Delete the line, or change the one that wins. `quorate vars` shows both.',
  checkInventory(view) {
    const byCause = groupBy(
      shadowedLines(view),
      ({ definition, by }) => `${placeOf(definition.at.file)} ${winnerPlace(by)}`,
    );
    return [...[...byCause.values()].map(describe), ...orphanedFiles(view)];
  },
};

/** The same slip in many hosts' files is one cause. */
function placeOf(file: string): string {
  return file.startsWith('host_vars/') ? 'host_vars' : file;
}

function winnerPlace({ source }: Assignment): string {
  return KUBESPRAY_LAYERS.includes(source.layer) ? 'Kubespray' : placeOf(source.file ?? '-e');
}

function filesOf({ definition, by: { source } }: Shadowed): string[] {
  const isInInventory = source.file && !KUBESPRAY_LAYERS.includes(source.layer);
  return isInInventory ? [definition.at.file, source.file!] : [definition.at.file];
}

function describe(lines: [Shadowed, ...Shadowed[]]): Report {
  const [{ definition, by }] = lines;
  const names = [...new Set(lines.map(({ name }) => name))];
  const isFixed = winnerPlace(by) === 'Kubespray';
  const winner = isFixed ? `Kubespray's own ${by.source.file}` : winnerPlace(by);
  const [verb, pronoun] = names.length > 1 ? ['have', 'them'] : ['has', 'it'];
  return {
    severity: 'note',
    message: `${listOf(names)} in ${placeOf(definition.at.file)} ${verb} no effect: ${winner} overrides ${pronoun}.`,
    fix: isFixed
      ? `Only -e can change ${pronoun}.`
      : `Delete ${pronoun} there, or change the value in ${winner}.`,
    at: definition.at,
    files: [...new Set(lines.flatMap(filesOf))],
  };
}

function shadowedLines(view: RunView): Shadowed[] {
  const { groups, groupVarFiles, hosts, hostVarFiles } = view.inventory;
  const found: Shadowed[] = [];
  const search = (
    reached: readonly string[],
    inline?: VariableTable,
    files: readonly VariableFile[] = [],
  ): void => {
    const visit = (definition: Definition, name: string): void => {
      const by = overriderOf(view, reached, name, definition);
      if (by) found.push({ name, definition, by });
    };
    inline?.forEach(visit);
    for (const { variables } of files) variables.forEach(visit);
  };
  for (const [group, members] of view.groups)
    search(members, groups.get(group)?.vars, groupVarFiles.get(group));
  // Only the host's own files can override its plain variables.
  const exposed = new Set(variablesSetByHosts(view.inventory).filter((name) => !view.plain(name)));
  if (exposed.size + hostVarFiles.size === 0) return found;
  hosts.forEach(({ name, vars }) => {
    const files = hostVarFiles.get(name);
    let isSafe = !files;
    vars.forEach((_, variable) => (isSafe &&= !exposed.has(variable)));
    if (!isSafe) search([name], vars, files);
  });
  return found;
}

/** A line that is overridden with its own value misleads nobody, so it does not count. */
function overriderOf(
  view: RunView,
  hosts: readonly string[],
  name: string,
  { value }: Definition,
): Assignment | undefined {
  const settledGroups: (readonly string[])[] = [];
  let overrider: Assignment | undefined;
  for (const host of hosts) {
    const groupNames = view.groupNames(host);
    if (settledGroups.includes(groupNames)) continue;
    const winner = view.assignments(host, name).at(-1);
    if (!winner || sameValue(winner.raw, value)) return undefined;
    overrider ??= winner;
    if (winner.source.layer !== 'inventory-host' && winner.source.layer !== 'host_vars')
      settledGroups.push(groupNames);
  }
  return overrider;
}

function orphanedFiles(view: RunView): Report[] {
  const { groups, groupVarFiles, hosts, hostVarFiles } = view.inventory;
  const isGroup = (name: string): boolean => groups.has(name) || membersOf(view, name).length > 0;
  const isHost = (name: string): boolean => hosts.has(name) || name === 'localhost';
  return [...orphans('group', groupVarFiles, isGroup), ...orphans('host', hostVarFiles, isHost)];
}

function orphans(
  kind: 'group' | 'host',
  files: ReadonlyMap<string, readonly VariableFile[]>,
  exists: (name: string) => boolean,
): Report[] {
  const unused = [...files].filter(
    ([name, list]) =>
      !exists(name) && list.some((file) => file.encrypted || file.variables.size > 0),
  );
  const path = unused[0]?.[1][0]?.path;
  if (path === undefined) return [];
  return [
    {
      severity: 'note',
      message: `The ${kind}_vars of ${listOf(unused.map(([name]) => name))} have no effect: the inventory has no such ${kind}.`,
      fix: `Rename the files after the ${kind} that they are meant for, or delete them.`,
      at: { file: path },
    },
  ];
}
