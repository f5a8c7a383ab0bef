import type { KeyObject } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { BundleDamage, openBundle, type Bundle, type BundleFiles } from '@/lib/core/carry';
import { isArchive, unpackArchive } from '@/lib/core/inventory';
import { BUNDLE_FILE, InputError, type RawFile } from '@/lib/core/model';
import { onDisk, readRawFile } from '../read-files';
import { checkSignature, type SignatureState } from './signature';

export interface CheckedBundle extends Bundle {
  state: SignatureState;
}

export function archiveFiles(raw: RawFile): BundleFiles {
  let files: RawFile[];
  try {
    files = unpackArchive(raw);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new BundleDamage(error.problems.map(({ cause }) => ({ cause })));
  }
  const { checksums } = BUNDLE_FILE;
  const list = files.find(({ path }) => path.split('/').at(-1) === checksums);
  const top = list?.path.slice(0, -checksums.length) ?? '';
  const inside = (path: string): string =>
    path.startsWith(top) ? path.slice(top.length) : `../${path}`;
  const byPath = new Map(files.map(({ path, bytes }) => [inside(path), bytes]));
  return { read: (path) => byPath.get(path), paths: [...byPath.keys()] };
}

/** The lenient reader lets damaged files be named; this one also weighs gzip's own checksum. */
function checkCompression({ bytes }: RawFile): void {
  if (bytes[0] !== 0x1f) return;
  try {
    gunzipSync(bytes);
  } catch {
    throw new BundleDamage({ cause: 'the archive is damaged or cut short' });
  }
}

function checked(place: string, open: () => Bundle, siteKey?: KeyObject): CheckedBundle {
  try {
    const bundle = open();
    return { ...bundle, state: checkSignature(bundle, siteKey) };
  } catch (error) {
    if (!(error instanceof BundleDamage)) throw error;
    throw new BundleDamage(
      error.problems.map((one) => ({ ...one, file: one.file ? `${place}: ${one.file}` : place })),
    );
  }
}

export function readBundle(raw: RawFile, siteKey?: KeyObject): CheckedBundle {
  if (!isArchive(raw)) {
    const cause = 'this is no Quorate bundle, or a damaged one. quorate bundle build makes one';
    throw new InputError({ file: raw.path, cause });
  }
  const open = (): Bundle => {
    const bundle = openBundle(archiveFiles(raw));
    checkCompression(raw);
    return bundle;
  };
  return checked(raw.path, open, siteKey);
}

/** From the bundle's file, or from the folder that it unpacks to. */
export function loadBundle(path: string, siteKey?: KeyObject): CheckedBundle {
  if (!onDisk(path, () => statSync(path)).isDirectory()) {
    return readBundle(readRawFile(path), siteKey);
  }
  const read = (name: string): Uint8Array | undefined =>
    existsSync(join(path, name)) ? readRawFile(join(path, name)).bytes : undefined;
  return checked(path, () => openBundle({ read }), siteKey);
}
