import type { Inventory, VariableTable } from '../../model';

/** What is set on the host itself, inline or in `host_vars/`. */
export function ownVariables({ hosts, hostVarFiles }: Inventory, host: string): VariableTable {
  const files = hostVarFiles.get(host) ?? [];
  const tables = [hosts.get(host)?.vars ?? [], ...files.map((file) => file.variables)];
  return new Map(tables.flatMap((table) => [...table]));
}
