import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { encodeFile } from '@/lib/core/inventory';
import type { InventorySource } from '@/lib/core/model';

/** Removed when the test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'quorate-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Returns the path of the hosts file. */
export function writeSource(folder: string, source: InventorySource): string {
  for (const file of source.files) {
    mkdirSync(dirname(join(folder, file.path)), { recursive: true });
    writeFileSync(join(folder, file.path), encodeFile(file));
  }
  return join(folder, source.hostsFile);
}
