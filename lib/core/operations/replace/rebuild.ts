import type { Arrival, Inventory } from '../../model';

/** A machine rebuilt under its old name keeps its variables, where they were written. */
export function keptByRebuild(inventory: Inventory, host: string): NonNullable<Arrival['kept']> {
  const inline = inventory.hosts.get(host)?.vars ?? [];
  const paths = new Set(inventory.hostVarFiles.get(host)?.map((file) => file.path));
  return {
    vars: new Map([...inline].map(([name, definition]) => [name, definition.value])),
    files: inventory.source.files.filter((file) => paths.has(file.path)),
  };
}
