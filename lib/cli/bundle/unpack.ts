import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Command } from 'commander';
import { CARRIED_MIRROR, InputError } from '@/lib/core/model';
import { print } from '../output';
import { onDisk, readRawFile } from '../read-files';
import { archiveFiles, readBundle } from './load';
import { checkMirror } from './verify';

interface Options {
  out: string;
  mirror?: string;
}

async function unpack(file: string, { out, mirror }: Options): Promise<void> {
  const raw = readRawFile(file);
  const { manifest } = readBundle(raw);
  if (existsSync(out) && onDisk(out, () => readdirSync(out)).length > 0)
    throw new InputError({ file: out, cause: 'this folder is not empty. Name another' });
  if (mirror !== undefined) await checkMirror(mirror, manifest.mirror);

  const { paths = [], read } = archiveFiles(raw);
  try {
    for (const path of paths) {
      mkdirSync(dirname(join(out, path)), { recursive: true });
      const mode = manifest.secrets === 'included' ? 0o600 : 0o666;
      writeFileSync(join(out, path), read(path)!, { mode });
    }
    if (mirror !== undefined)
      cpSync(mirror, join(out, CARRIED_MIRROR), { recursive: true, dereference: true });
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new InputError({ file: out, cause: `the bundle could not be written (${code})` });
  }
  print([`Wrote ${out}${mirror === undefined ? '' : `, with mirror ${manifest.mirror}`}.`]);
}

export function registerBundleUnpack(bundle: Command): void {
  bundle
    .command('unpack')
    .description('write a bundle into a folder, such as on a stick, with the mirror that it names')
    .argument('<file>', 'the bundle')
    .requiredOption('--out <folder>', 'a new or empty folder')
    .option('--mirror <folder>', 'carry this prepared mirror inside it')
    .action(unpack);
}
