import type { VariableTable } from '../../model/inventory';
import { valueToJson } from '../../model/value';
import type { RunView } from '../../model/variables';
import { groupBy, membersOf, nodesOf } from './nodes';

/** What most inventories set for each host, and no cluster setting is normally made from. */
const IDENTITY = String.raw`ansible_(ssh_)?(host|port|user)|(access_)?ip6?|etcd_member_name|kube_override_hostname|node_labels|node_taints`;
const IS_IDENTITY = new RegExp(`^(${IDENTITY})$`);
const USES_IDENTITY = new RegExp(String.raw`\b(${IDENTITY}|inventory_hostname(_short)?)\b`);

export function identifiesHost(name: string): boolean {
  return IS_IDENTITY.test(name);
}

const partitions = new WeakMap<RunView, [string, ...string[]][]>();

/**
 * Nodes in sets that share every setting but their names, addresses and labels, so that a check of
 * the other settings need only look at the first of each set.
 */
export function alikeNodes(view: RunView): [string, ...string[]][] {
  const sets = partitions.get(view) ?? partition(view);
  partitions.set(view, sets);
  return sets;
}

function partition(view: RunView): [string, ...string[]][] {
  const { groups, groupVarFiles, hosts, hostVarFiles } = view.inventory;
  const groupTables = [
    ...[...groups.values()].map(({ vars }) => vars),
    ...[...groupVarFiles.values()].flat().map(({ variables }) => variables),
  ];
  const isPersonal = (settings: string): boolean =>
    /\{[{%]/.test(settings) && USES_IDENTITY.test(settings);
  const differEverywhere = groupTables.flatMap(settingsIn).some(isPersonal);
  const [firstControlPlane] = membersOf(view, 'kube_control_plane');

  const sets = groupBy(nodesOf(view), (host) => {
    const files = hostVarFiles.get(host) ?? [];
    const own = [hosts.get(host)!.vars, ...files.map(({ variables }) => variables)].flatMap(
      settingsIn,
    );
    const standsAlone =
      differEverywhere ||
      host === firstControlPlane ||
      own.some(isPersonal) ||
      files.some(({ encrypted }) => encrypted);
    return standsAlone ? host : [view.groupNames(host).join(' '), ...own].join('\n') + '\n';
  });
  return [...sets.values()];
}

function settingsIn(table: VariableTable): string[] {
  const settings: string[] = [];
  for (const [name, { value }] of table) {
    if (!identifiesHost(name)) settings.push(`${name}=${JSON.stringify(valueToJson(value))}`);
  }
  return settings;
}
