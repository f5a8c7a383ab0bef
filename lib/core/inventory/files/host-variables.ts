import {
  valueToJson,
  type Inventory,
  type Json,
  type ValueMap,
  type VariableTable,
} from '../../model';
import { secretsOf } from '../secrets/inventory-secrets';
import { cached } from './collections';
import { reachable } from './group-tree';
import { limitError, LIMITS } from './limits';
import { compareText } from './paths';
import { weightOf } from './weights';

/** Names that Ansible keeps for itself, and leaves out of a listing even when a file sets them. */
const RESERVED =
  /^(?:ansible_(?:async_path|collection_name|config_file|dependent_role_names|diff_mode|facts|forks|inventory_sources|limit|play_(?:batch|hosts|hosts_all|role_names)|playbook_python|role_names?|run_tags|skip_tags|verbosity|version)|inventory_(?:dir|file|hostname|hostname_short)|groups|group_names|hostvars|playbook_dir|play_hosts|role_(?:names?|path|uuid))$/;

/** Hosts that the same groups list share one ordering. */
const orderings = cached<Inventory['groups'], Map<string, string[]>>(() => new Map());

/** The host's groups with their ancestors, from `all` to the one whose variables win. */
export function groupsOfHost(inventory: Inventory, host: string): string[] {
  const { groups } = inventory;
  const own = inventory.hosts.get(host)?.groups;
  if (!own) return [];
  const key = own.join('\n');
  let ordered = orderings(groups).get(key);
  if (!ordered) {
    const names = reachable(own.length > 0 ? own : ['ungrouped'], (g) => groups.get(g)?.parents);
    ordered = [...names]
      .map((name) => groups.get(name)!)
      .sort((a, b) => a.depth - b.depth || a.priority - b.priority || compareText(a.name, b.name))
      .map(({ name }) => name);
    orderings(groups).set(key, ordered);
  }
  return [...ordered];
}

export function mergeTables(tables: readonly VariableTable[]): ValueMap {
  const merged: ValueMap = new Map();
  for (const table of tables) {
    for (const [name, { value }] of table) merged.set(name, value);
  }
  return merged;
}

/** What the hosts file and `host_vars/` set on the host itself, lowest precedence first. */
export function ownTables(inventory: Inventory, host: string): VariableTable[] {
  const files = inventory.hostVarFiles.get(host) ?? [];
  return [inventory.hosts.get(host)?.vars ?? new Map(), ...files.map((file) => file.variables)];
}

/** Untemplated, and merged as `ansible-inventory --host` merges them. */
export function hostVariables(inventory: Inventory, host: string): ValueMap {
  const groups = groupsOfHost(inventory, host);
  const groupFiles = groups.flatMap((group) => inventory.groupVarFiles.get(group) ?? []);
  return mergeTables([
    ...groups.map((group) => inventory.groups.get(group)!.vars),
    ...groupFiles.map((file) => file.variables),
    ...ownTables(inventory, host),
  ]);
}

export interface InventoryListing {
  groups: Record<string, string[]>;
  hostvars: Record<string, Record<string, Json>>;
}

/** A group's variables are written out for each of its hosts. */
function refuseHugeListing({ groups, groupVarFiles, members, source }: Inventory): void {
  let values = 0;
  for (const { name, vars } of groups.values()) {
    const files = groupVarFiles.get(name) ?? [];
    const shared = mergeTables([vars, ...files.map(({ variables }) => variables)]);
    values += weightOf(shared) * (members.get(name)?.length ?? 0);
  }
  if (values > LIMITS.listedValues) throw limitError('listedValues', { file: source.hostsFile });
}

/** What `ansible-inventory --list` holds, with groups flattened. Secrets show unless `mask`. */
export function inventoryListing(inventory: Inventory, { mask = false } = {}): InventoryListing {
  refuseHugeListing(inventory);
  const variablesOf = (host: string): Record<string, Json> =>
    Object.fromEntries(
      [...hostVariables(inventory, host)]
        .filter(([name]) => !RESERVED.test(name))
        .map(([name, value]) => [
          name,
          mask ? secretsOf(inventory).show(name, value, 'owner') : valueToJson(value),
        ]),
    );
  const hosts = inventory.members.get('all') ?? [];
  return {
    groups: Object.fromEntries([...inventory.members].map(([name, list]) => [name, [...list]])),
    hostvars: Object.fromEntries(hosts.map((host) => [host, variablesOf(host)])),
  };
}
