// A prepared mirror on disk.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  CONTENTS_FILE,
  decodeFile,
  readMirrorContents,
  sha256Hex,
  type MirrorContents,
} from '@/lib/core/inventory';
import { InputError } from '@/lib/core/model';
import { onDisk, readRawFile } from '../read-files';

export const readText = (path: string): string => decodeFile(readRawFile(path)).text;

export const digestOf = (bytes: Uint8Array): string => `sha256:${sha256Hex(bytes)}`;

/** As `ALGORITHM:HEX`, without holding the whole in memory. */
export async function checksumOf(
  chunks: AsyncIterable<Uint8Array>,
  algorithm = 'sha256',
): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of chunks) hash.update(chunk);
  return `${algorithm}:${hash.digest('hex')}`;
}

export const algorithmOf = (checksum: string): string => checksum.split(':')[0]!;

export function fileChecksum(path: string, algorithm?: string): Promise<string> {
  return checksumOf(createReadStream(path, { highWaterMark: 1 << 20 }), algorithm);
}

export interface Mirror {
  folder: string;
  contents: MirrorContents;
  /** Of mirror.json, which in turn has the digest of everything else. */
  digest: string;
}

export function openMirror(folder: string): Mirror {
  onDisk(folder, () => statSync(folder));
  const file = join(folder, CONTENTS_FILE);
  if (!existsSync(file)) {
    const cause = 'this file is missing. Name a folder that quorate mirror prepare wrote';
    throw new InputError({ file, cause });
  }
  const raw = readRawFile(file);
  const contents = readMirrorContents(decodeFile(raw).text, file);
  return { folder, contents, digest: digestOf(raw.bytes) };
}
