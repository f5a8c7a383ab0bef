import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { approvalLine, SECRETS_NOTE } from '@/lib/core/carry';
import { CARRIED_MIRROR, InputError } from '@/lib/core/model';
import { openMirror } from '../mirror/folder';
import { verifyMirror } from '../mirror/verify';
import { print, printJson, warn } from '../output';
import { loadBundle } from './load';
import { readPublicKey, UNCHECKED_NOTE } from './signature';

export const publicKeyOption = (): Option =>
  new Option('--public-key <file>', 'the dashboard’s public key, as your site holds it').env(
    'QUORATE_PUBLIC_KEY',
  );

interface Options {
  publicKey?: string;
  mirror?: string;
  json?: boolean;
}

export async function checkMirror(folder: string, named: string | undefined): Promise<void> {
  const mirror = openMirror(folder);
  if (mirror.digest !== named) {
    const cause = `this is mirror ${mirror.digest}, and the bundle names ${named ?? 'none'}`;
    throw new InputError({ file: folder, cause });
  }
  await verifyMirror(mirror);
}

function mirrorLines(named: string | undefined, isChecked: boolean): string[] {
  if (named === undefined) return [];
  if (isChecked) return ['The mirror is the one that the bundle names, and is whole.'];
  return [`It names mirror ${named}, which was not checked. Pass --mirror FOLDER.`];
}

async function verify(path: string, options: Options): Promise<void> {
  const siteKey = options.publicKey ? readPublicKey(options.publicKey) : undefined;
  const { plan, manifest, state } = loadBundle(path, siteKey);
  const carried = join(path, CARRIED_MIRROR);
  const folder = options.mirror ?? (existsSync(carried) ? carried : undefined);
  const checksMirror = folder !== undefined;
  if (checksMirror) await checkMirror(folder, manifest.mirror);
  if (state === 'unchecked') warn([`warning: ${UNCHECKED_NOTE}`]);
  if (options.json) {
    const { digest, secrets, approval } = manifest;
    const mirror = manifest.mirror && { digest: manifest.mirror, checked: checksMirror };
    printJson({ digest, approved: state === 'valid', signature: state, secrets, approval, mirror });
    return;
  }
  print([
    plan.title,
    `Plan ${plan.digest}`,
    'Every file matches its checksum.',
    state === 'unchecked' ? `UNPROVEN claim: ${approvalLine(manifest)}` : approvalLine(manifest),
    ...(state === 'valid' ? ['The signature is that of your site’s key.'] : []),
    ...mirrorLines(manifest.mirror, checksMirror),
    SECRETS_NOTE[manifest.secrets],
  ]);
}

export function registerBundleVerify(bundle: Command): void {
  bundle
    .command('verify')
    .description('check a bundle’s files, digest and signature, offline')
    .argument('<file>', 'the bundle, or the folder that it unpacks to')
    .addOption(publicKeyOption())
    .option('--mirror <folder>', 'also check that this is the mirror which the bundle names')
    .option('--json', 'print JSON')
    .action(verify);
}
