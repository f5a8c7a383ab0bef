import type { InventorySource, SourceFile } from '../model/source';
import { sha256Hex } from '../planfile/digest';
import { cached } from './collections';
import { encodeFile } from './encoding';
import { compareText } from './paths';

const fileDigest = cached((file: SourceFile) => sha256Hex(encodeFile(file)));

/** The SHA-256 of what `sha256sum` prints for the files, sorted by path. */
export function inventoryChecksum(source: InventorySource): string {
  const manifest = source.files
    .toSorted((left, right) => compareText(left.path, right.path))
    .map((file) => `${fileDigest(file)}  ${file.path}\n`)
    .join('');
  return `sha256:${sha256Hex(manifest)}`;
}
