import type { InventorySource, SourceFile } from '../../model';
import { filesOfRun } from '../profile/paths';
import { cached } from './collections';
import { encodeFile } from './encoding';
import { compareText } from './paths';
import { sha256Hex } from './sha256';

const fileDigest = cached((file: SourceFile) => sha256Hex(encodeFile(file)));

/** The SHA-256 of what `sha256sum` prints for the files, sorted by path. */
export function inventoryChecksum(source: InventorySource): string {
  const manifest = filesOfRun(source)
    .toSorted((left, right) => compareText(left.path, right.path))
    .map((file) => `${fileDigest(file)}  ${file.path}\n`)
    .join('');
  return `sha256:${sha256Hex(manifest)}`;
}
