import { createHash, createPublicKey, verify, type KeyObject } from 'node:crypto';
import { BundleDamage, type Bundle } from '@/lib/core/carry';
import { BUNDLE_FILE, InputError } from '@/lib/core/model';
import { readRawFile } from '../read-files';

/** `unchecked`: the bundle agrees with the key that it names itself, which proves nothing. */
export type SignatureState = 'none' | 'unchecked' | 'valid';

export const UNCHECKED_NOTE =
  'The signature was not checked against your site’s key, and a key inside a bundle proves nothing. Pass --public-key FILE.';

export function fingerprintOf(key: KeyObject): string {
  const der = key.export({ type: 'spki', format: 'der' });
  return `sha256:${createHash('sha256').update(der).digest('hex')}`;
}

function ed25519Key(input: Parameters<typeof createPublicKey>[0]): KeyObject | undefined {
  try {
    const key = createPublicKey(input);
    return key.asymmetricKeyType === 'ed25519' ? key : undefined;
  } catch {
    return undefined;
  }
}

export function readPublicKey(file: string): KeyObject {
  const key = ed25519Key(Buffer.from(readRawFile(file).bytes));
  if (key) return key;
  throw new InputError({ file, cause: 'this is not an Ed25519 public key in PEM form' });
}

export function checkSignature(bundle: Bundle, siteKey: KeyObject | undefined): SignatureState {
  const { manifest, checksums, signature } = bundle;
  const damage = (cause: string): BundleDamage =>
    new BundleDamage({ file: BUNDLE_FILE.signature, cause });
  if (!manifest.approval) {
    if (signature) throw damage('the bundle is signed, but its approval has been taken out');
    return 'none';
  }
  if (!signature) throw damage('this file is missing');
  const named = Buffer.from(manifest.approval.signerKey, 'base64');
  const signer = ed25519Key({ key: named, type: 'spki', format: 'der' });
  if (!signer || !verify(null, checksums, signer, signature)) {
    throw damage('the signature does not match: the bundle was changed after it was signed');
  }
  if (!siteKey) return 'unchecked';
  if (siteKey.equals(signer)) return 'valid';
  throw damage(
    `it was signed by ${fingerprintOf(signer)}, not by your site’s key ${fingerprintOf(siteKey)}`,
  );
}
