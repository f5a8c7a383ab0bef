import { createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { fingerprint } from '../encryption';

// What PKCS #8 puts before the 32 bytes of an Ed25519 key.
const PKCS8_PREFIX = '302e020100300506032b657004220420';

/** Derived from the server's secret, so every instance and every restored backup signs alike. */
export function signingKey(): KeyObject {
  const key = Buffer.from(PKCS8_PREFIX + fingerprint('bundle signing'), 'hex');
  return createPrivateKey({ key, format: 'der', type: 'pkcs8' });
}

export const publicKey = (): KeyObject => createPublicKey(signingKey());
