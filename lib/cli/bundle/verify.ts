import { Option, type Command } from 'commander';
import { approvalLine, SECRETS_NOTE } from '@/lib/core/carry';
import { print, printJson, warn } from '../output';
import { loadBundle } from './load';
import { readPublicKey, UNCHECKED_NOTE } from './signature';

export const publicKeyOption = (): Option =>
  new Option('--public-key <file>', 'the dashboard’s public key, as your site holds it').env(
    'QUORATE_PUBLIC_KEY',
  );

function verify(path: string, options: { publicKey?: string; json?: boolean }): void {
  const siteKey = options.publicKey ? readPublicKey(options.publicKey) : undefined;
  const { plan, manifest, state } = loadBundle(path, siteKey);
  if (state === 'unchecked') warn([`warning: ${UNCHECKED_NOTE}`]);
  if (options.json) {
    const { digest, secrets, approval } = manifest;
    printJson({ digest, approved: state === 'valid', signature: state, secrets, approval });
    return;
  }
  print([
    plan.title,
    `Plan ${plan.digest}`,
    'Every file matches its checksum.',
    state === 'unchecked' ? `UNPROVEN claim: ${approvalLine(manifest)}` : approvalLine(manifest),
    ...(state === 'valid' ? ['The signature is that of your site’s key.'] : []),
    SECRETS_NOTE[manifest.secrets],
  ]);
}

export function registerBundleVerify(bundle: Command): void {
  bundle
    .command('verify')
    .description('check a bundle’s files, digest and signature, offline')
    .argument('<file>', 'the bundle, or the folder that it unpacks to')
    .addOption(publicKeyOption())
    .option('--json', 'print JSON')
    .action(verify);
}
