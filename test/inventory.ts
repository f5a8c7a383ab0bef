import { readInventory, textFile } from '@/lib/core/inventory';
import { InputError, type Inventory, type InventorySource } from '@/lib/core/model';

/** The first key is the hosts file. */
export function sourceFrom(files: Record<string, string>): InventorySource {
  const all = Object.entries(files).map(([path, text]) => textFile(path, text));
  return { hostsFile: all[0].path, files: all };
}

/** The first key is the hosts file. */
export function inventoryFrom(files: Record<string, string>): Inventory {
  return readInventory(sourceFrom(files));
}

/** Undefined where `work` throws InputError. Any other error is a crash, and goes on up. */
export function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
