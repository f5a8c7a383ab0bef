import { cached, variablesSetByHosts } from '../../inventory';
import { groupBy, valueToJson, type RunView, type VariableTable } from '../../model';
import { membersOf, nodesOf } from './nodes';

/** What most inventories set for each host, and no cluster setting is normally made from. */
const IDENTITY = String.raw`ansible_(ssh_)?(host|port|user)|(access_)?ip6?|etcd_member_name|kube_override_hostname|node_labels|node_taints`;
const IS_IDENTITY = new RegExp(`^(${IDENTITY})$`);
const USES_IDENTITY = new RegExp(String.raw`\b(${IDENTITY}|inventory_hostname(_short)?)\b`);

export function identifiesHost(name: string): boolean {
  return IS_IDENTITY.test(name);
}

/**
 * Nodes in sets that share every setting but their names, addresses and labels, so that a check of
 * the other settings need only look at the first of each set.
 */
export const alikeNodes = cached(partition);

/** The nodes, in order, that pass a test of settings other than their identity. */
export function nodesWhere(view: RunView, test: (host: string) => boolean): string[] {
  const sets = alikeNodes(view);
  const passing = sets.filter(([first]) => test(first));
  if (passing.length === 0) return [];
  if (passing.length === sets.length) return [...nodesOf(view)];
  const hosts = new Set(passing.flat());
  return nodesOf(view).filter((host) => hosts.has(host));
}

/** The nodes, in order, under a key made of settings other than their identity. */
export function groupNodesBy(
  view: RunView,
  keyOf: (host: string) => string | undefined,
): Map<string, [string, ...string[]]> {
  const sets = alikeNodes(view);
  const keys = sets.map(([first]) => keyOf(first));
  const [key] = keys;
  if (keys.every((other) => other === key)) {
    return new Map(key === undefined ? [] : [[key, [...nodesOf(view)] as [string, ...string[]]]]);
  }
  const byHost = new Map(sets.flatMap((hosts, index) => hosts.map((host) => [host, keys[index]])));
  return groupBy(nodesOf(view), (host) => byHost.get(host));
}

function partition(view: RunView): [string, ...string[]][] {
  const { groups, groupVarFiles, hosts, hostVarFiles, extraVarFiles = [] } = view.inventory;
  const groupTables = [
    ...[...groups.values()].map(({ vars }) => vars),
    ...[...groupVarFiles.values(), extraVarFiles].flat().map(({ variables }) => variables),
  ];
  const isPersonal = (settings: string): boolean =>
    /\{[{%]/.test(settings) && USES_IDENTITY.test(settings);
  const differEverywhere = groupTables.flatMap(settingsIn).some(isPersonal);
  const [firstControlPlane] = membersOf(view, 'kube_control_plane');

  const groupsKey = cached((names: readonly string[]) => `${names.join(' ')}\n`);
  const mayDifferInGroup =
    hostVarFiles.size > 0 || !variablesSetByHosts(view.inventory).every(identifiesHost);

  const sets = groupBy(nodesOf(view), (host) => {
    if (differEverywhere || host === firstControlPlane) return host;
    if (!mayDifferInGroup) return groupsKey(view.groupNames(host));
    const own = settingsIn(hosts.get(host)!.vars);
    for (const { variables, encrypted } of hostVarFiles.get(host) ?? []) {
      if (encrypted) return host;
      own.push(...settingsIn(variables));
    }
    return own.some(isPersonal) ? host : groupsKey(view.groupNames(host)) + own.join('\n');
  });
  return [...sets.values()];
}

function settingsIn(table: VariableTable): string[] {
  const settings: string[] = [];
  table.forEach(({ value }, name) => {
    if (!identifiesHost(name)) settings.push(`${name}=${JSON.stringify(valueToJson(value))}`);
  });
  return settings;
}
