// An author's hosts file is whole, so played as it is over a later import it would undo that import.
import { readInventory, sameValue, textFile } from '@/lib/core/inventory';
import { mergeLines, type Inventory, type Value, type VariableTable } from '@/lib/core/model';

export function hostsTextOf({ source: { files, hostsFile } }: Inventory): string {
  return files.find(({ path }) => path === hostsFile)?.text ?? '';
}

/** Everything that a hosts file says, but for the order of its lines. */
function statementsOf(text: string, { source: { hostsFile } }: Inventory): Map<string, Value> {
  const { hosts, groups } = readInventory({ hostsFile, files: [textFile(hostsFile, text)] });
  const statements = new Map<string, Value>();
  const setVariables = (owner: string, vars: VariableTable): void =>
    vars.forEach(({ value }, name) => statements.set(`${owner} sets ${name}`, value));
  for (const host of hosts.values()) {
    statements.set(`host ${host.name}`, true);
    for (const group of host.groups) statements.set(`host ${host.name} in ${group}`, true);
    setVariables(`host ${host.name}`, host.vars);
  }
  for (const group of groups.values()) {
    if (group.name !== 'all') {
      for (const child of group.children) statements.set(`group ${child} in ${group.name}`, true);
    }
    setVariables(`group ${group.name}`, group.vars);
  }
  return statements;
}

/**
 * Makes in `now` the edit that turned `base`'s hosts file into `edited`. Undefined where the two
 * changes clash: in their lines, or in what they mean, as when both list one host in two places.
 */
export function rebaseHosts(edited: string, base: Inventory, now: Inventory): string | undefined {
  const [original, newer] = [hostsTextOf(base), hostsTextOf(now)];
  if (original === newer) return edited;
  const merged = mergeLines({ original, edited, newer });
  if (merged === undefined) return undefined;

  const [was, mine] = [statementsOf(original, base), statementsOf(edited, base)];
  const [theirs, result] = [statementsOf(newer, now), statementsOf(merged, now)];
  const keepsBoth = (key: string): boolean => {
    const changed = [mine, theirs].filter((side) => !sameValue(side.get(key), was.get(key)));
    const sides = changed.length > 0 ? changed : [was];
    return sides.every((side) => sameValue(side.get(key), result.get(key)));
  };
  return [mine, theirs, result].every((side) => [...side.keys()].every(keepsBoth))
    ? merged
    : undefined;
}
