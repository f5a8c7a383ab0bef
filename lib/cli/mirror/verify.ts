import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Command } from 'commander';
import { blobPath, layoutFiles, storedPath, type Blob } from '@/lib/core/inventory';
import { counted, InputError, type Problem } from '@/lib/core/model';
import { print } from '../output';
import { digestOf, fileChecksum, openMirror, type Mirror } from './folder';

async function faultOf(
  folder: string,
  path: string,
  { digest, size }: Blob,
): Promise<string | undefined> {
  const file = join(folder, path);
  if (!existsSync(file)) return 'is missing';
  try {
    if (!realpathSync(file).startsWith(realpathSync(folder) + sep))
      return 'leads out of the folder';
    const found = statSync(file).size;
    if (found !== size) return `is damaged: it has ${found} bytes, not ${size}`;
    return (await fileChecksum(file)) === digest ? undefined : 'is damaged: its checksum differs';
  } catch (error) {
    return `cannot be read (${(error as NodeJS.ErrnoException).code})`;
  }
}

/** Reads every byte. Throws InputError, naming each item that is not as it was prepared. */
export async function verifyMirror({ folder, contents }: Mirror): Promise<void> {
  const problems: Problem[] = contents.missing.map((item) => ({
    cause: `${item} is missing: prepare did not get it`,
  }));
  const faults = new Map<string, string | undefined>();
  const check = async (item: string, path: string, blob: Blob): Promise<void> => {
    if (!faults.has(path)) faults.set(path, await faultOf(folder, path, blob));
    if (faults.get(path)) problems.push({ cause: `${item}: ${path} ${faults.get(path)}` });
  };
  for (const file of contents.files) await check(file.url, storedPath(file), file);
  for (const { name, manifests, blobs } of contents.images)
    for (const blob of [...manifests, ...blobs]) await check(name, blobPath(blob.digest), blob);
  for (const [path, text] of layoutFiles(contents)) {
    const bytes = Buffer.from(text);
    await check('the image layout', path, { digest: digestOf(bytes), size: bytes.length });
  }
  if (problems.length > 0) throw new InputError(problems);
}

export function describeMirror({ contents: { files, images } }: Mirror): string {
  return `${counted(files.length, 'file')} and ${counted(images.length, 'image')}`;
}

async function verify(folder: string): Promise<void> {
  const mirror = openMirror(folder);
  await verifyMirror(mirror);
  print([`The mirror is whole: ${describeMirror(mirror)}.`, `Mirror ${mirror.digest}`]);
}

export function registerMirrorVerify(mirror: Command): void {
  mirror
    .command('verify')
    .description('name each item of a prepared mirror that is damaged or missing')
    .argument('<folder>', 'the folder that quorate mirror prepare wrote')
    .action(verify);
}
