// The variables whose value, on hosts that stay, differs between two inventories.
import { append, groupsOfHost, isSetByUser, sameValue, variablesSetIn } from '../../inventory';
import type { Cluster, Inventory, Resolution, Value, VariableTable } from '../../model';

function valueOf(found: Resolution): Value | undefined {
  if (found.state === 'known') return found.value;
  return found.state === 'unknown' ? (found.presumed ?? found.winner?.raw) : undefined;
}

export function hasSameValue(one: Cluster, other: Cluster, host: string, name: string): boolean {
  return sameValue(valueOf(one.view.resolve(host, name)), valueOf(other.view.resolve(host, name)));
}

function sharedTables({
  groups,
  groupVarFiles,
  extraVarFiles = [],
}: Inventory): Map<string, VariableTable> {
  return new Map([
    ...[...groups.values()].map(({ name, vars }) => [`[${name}]`, vars] as const),
    ...[...groupVarFiles.values()].flat().map(({ path, variables }) => [path, variables] as const),
    ...extraVarFiles.map(({ variables }, index) => [`-e ${index}`, variables] as const),
  ]);
}

function ownTables({ hosts, hostVarFiles }: Inventory, host: string): Map<string, VariableTable> {
  const files = (hostVarFiles.get(host) ?? []).map(
    ({ path, variables }) => [path, variables] as const,
  );
  return new Map([['', hosts.get(host)!.vars], ...files]);
}

function differingNames(
  old: Map<string, VariableTable>,
  next: Map<string, VariableTable>,
): string[] {
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((place) => {
    const [was, is] = [old.get(place), next.get(place)];
    const names = new Set([...(was?.keys() ?? []), ...(is?.keys() ?? [])]);
    return [...names].filter((name) => !sameValue(was?.get(name)?.value, is?.get(name)?.value));
  });
}

/** By name, the hosts on which it changes. `watched` are followed through templates too. */
export function editedVariables(
  start: Cluster,
  goal: Cluster,
  hosts: readonly string[],
  watched: readonly string[],
): Map<string, string[]> {
  const [old, next] = [start.inventory, goal.inventory];
  const shared = differingNames(sharedTables(old), sharedTables(next));
  const everyName = [...new Set([...variablesSetIn(old), ...variablesSetIn(next)])];
  const isMergedAlike = !old.config?.mergesHashes === !next.config?.mergesHashes;
  const written = watched.filter((name) => everyName.includes(name));

  const edited = new Map<string, string[]>();
  for (const host of hosts) {
    const isGroupedAlike = sameValue(groupsOfHost(old, host), groupsOfHost(next, host));
    const suspects =
      isGroupedAlike && isMergedAlike
        ? [...shared, ...differingNames(ownTables(old, host), ownTables(next, host))]
        : everyName;
    if (suspects.length === 0) continue;
    const rawOf = ({ view }: Cluster, name: string): Value | undefined =>
      view.assignments(host, name).at(-1)?.raw;
    for (const name of new Set([...suspects, ...written])) {
      // An unchanged template follows the hosts or another variable, which is reported itself.
      const isFollowed = written.includes(name) && isSetByUser(goal.view, host, name);
      const isRewritten = isFollowed || !sameValue(rawOf(start, name), rawOf(goal, name));
      if (isRewritten && !hasSameValue(start, goal, host, name)) append(edited, name, host);
    }
  }
  return edited;
}
