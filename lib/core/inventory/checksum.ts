import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { InventorySource, SourceFile } from '../model/source';
import { cached } from './collections';
import { encodeFile } from './encoding';
import { compareText } from './paths';

const fileDigest = cached((file: SourceFile) => bytesToHex(sha256(encodeFile(file))));

/** The SHA-256 of what `sha256sum` prints for the files, sorted by path. */
export function inventoryChecksum(source: InventorySource): string {
  const manifest = source.files
    .toSorted((left, right) => compareText(left.path, right.path))
    .map((file) => `${fileDigest(file)}  ${file.path}\n`)
    .join('');
  return `sha256:${bytesToHex(sha256(utf8ToBytes(manifest)))}`;
}
