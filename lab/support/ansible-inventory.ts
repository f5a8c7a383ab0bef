import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TestContext } from 'vitest';
import type { InventoryListing } from '@/lib/core/inventory/files/host-variables';
import { hasUnstableOrder } from '@/lib/core/inventory/files/read/reconcile';
import type { Inventory, InventorySource } from '@/lib/core/model';
import { writeSource } from '@/test/inventory-on-disk';
import { needProgram } from './programs';

const SCRIPT = fileURLToPath(new URL('ansible-list.py', import.meta.url));

interface Answer extends InventoryListing {
  /** The hosts that each pattern selects. */
  matches: string[][];
}

/** What real Ansible reads from each inventory, or null where it refuses one. It has no network. */
export function listWithAnsible(
  context: Pick<TestContext, 'skip'>,
  sources: InventorySource[],
  patterns: string[] = [],
): (Answer | null)[] {
  const ansible = needProgram(context, 'ansible-inventory', 'ansible-core 2.19');
  const python = join(dirname(realpathSync(ansible)), 'python3');
  const unshare = needProgram(context, 'unshare', 'util-linux');
  const root = mkdtempSync(join(tmpdir(), 'quorate-inventories-'));
  try {
    const paths = sources.map((source, index) => writeSource(join(root, String(index)), source));
    const output = execFileSync(
      unshare,
      [process.getuid?.() ? '-rn' : '-n', python, '-B', SCRIPT],
      {
        cwd: root,
        input: JSON.stringify({ paths, patterns }),
        encoding: 'utf8',
        stdio: 'pipe',
        maxBuffer: 2 ** 30,
        env: {
          HOME: root,
          LC_ALL: 'C.UTF-8',
          ANSIBLE_INVENTORY_ENABLED: 'yaml,ini',
          ANSIBLE_INVENTORY_UNPARSED_FAILED: 'true',
        },
      },
    );
    return JSON.parse(output);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** Sorts the groups whose order Ansible itself does not keep from one run to the next. */
export function comparable(listing: InventoryListing, inventory: Inventory): InventoryListing {
  const groups = Object.entries(listing.groups).map(([name, hosts]) => [
    name,
    hasUnstableOrder(inventory.groups, name) ? hosts.toSorted() : hosts,
  ]);
  return JSON.parse(
    JSON.stringify({ hostvars: listing.hostvars, groups: Object.fromEntries(groups) }),
  );
}
