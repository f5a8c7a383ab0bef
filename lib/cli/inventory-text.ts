import { hostVariables, secretsOf } from '@/lib/core/inventory';
import { InputError, type Inventory, type Value } from '@/lib/core/model';

const NAMES_SHOWN = 12;

/** A file's control characters must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '\ufffd');
}

function table(rows: string[][]): string[] {
  const widthOf = (column: number): number =>
    rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  );
}

function shown(inventory: Inventory, name: string, value: Value | undefined): string {
  if (value === undefined) return '-';
  const json = secretsOf(inventory).show(name, value, 'owner');
  return typeof json === 'string' && !json.includes('\n') ? json : JSON.stringify(json);
}

function someOf(hosts: readonly string[]): string {
  const more = hosts.length - NAMES_SHOWN;
  return hosts.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function describeInventory(inventory: Inventory, hostsPath: string): string[] {
  const { format, hosts, members, source } = inventory;
  const count = (amount: number, noun: string): string =>
    `${amount} ${noun}${amount === 1 ? '' : 's'}`;
  const groups = [...members]
    .filter(([name, list]) => name !== 'all' && (name !== 'ungrouped' || list.length > 0))
    .map(([name, list]) => [name, String(list.length), someOf(list)]);
  const hostRows = [...hosts.values()].map(({ name, groups: own }) => {
    const vars = hostVariables(inventory, name);
    const sshHost = vars.get('ansible_host') ?? vars.get('ansible_ssh_host');
    return [
      name,
      shown(inventory, 'ansible_host', sshHost),
      shown(inventory, 'ip', vars.get('ip')),
      own.join(', '),
    ];
  });
  const files = count(source.files.length - 1, 'variable file');
  return [
    `${hostsPath}: ${format.toUpperCase()}, ${count(hosts.size, 'host')}, ${files}`,
    '',
    ...table([['GROUP', 'HOSTS', 'IN ORDER'], ...groups]),
    '',
    ...table([['HOST', 'ANSIBLE_HOST', 'IP', 'LISTED IN'], ...hostRows]),
  ];
}

export function describeHostVariables(inventory: Inventory, host: string): string[] {
  if (!inventory.hosts.has(host)) {
    const known = someOf([...inventory.hosts.keys()]) || 'none';
    throw new InputError({ cause: `${host} is not in the inventory, whose hosts are: ${known}` });
  }
  const vars = hostVariables(inventory, host);
  return table(
    [...vars.keys()].sort().map((name) => [name, shown(inventory, name, vars.get(name))]),
  );
}
