import type { Inventory, VariableTable } from '../../model';

/** What is set on the host itself, inline or in `host_vars/`. */
export function ownVariables({ hosts, hostVarFiles }: Inventory, host: string): VariableTable {
  const inline: VariableTable = hosts.get(host)?.vars ?? new Map();
  const files = hostVarFiles.get(host);
  if (!files) return inline;
  const tables = [inline, ...files.map((file) => file.variables)];
  return new Map(tables.flatMap((table) => [...table]));
}
