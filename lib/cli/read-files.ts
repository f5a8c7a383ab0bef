import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decodeFile } from '@/lib/core/inventory';
import { isVariablesPath } from '@/lib/core/inventory/paths';
import type { InventorySource } from '@/lib/core/model/source';

function walk(root: string, path: string): string[] {
  const stat = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stat) return [];
  if (stat.isFile()) return [path];
  return readdirSync(join(root, path)).flatMap((name) => walk(root, `${path}/${name}`));
}

export function loadInventorySource(hostsPath: string): InventorySource {
  const root = realpathSync(dirname(hostsPath));
  const paths = [...walk(root, 'group_vars'), ...walk(root, 'host_vars')].filter(isVariablesPath);
  const hostsFile = basename(hostsPath);
  const files = [hostsFile, ...paths].map((path) =>
    decodeFile({ path, bytes: readFileSync(join(root, path)) }),
  );
  return { hostsFile, files };
}
