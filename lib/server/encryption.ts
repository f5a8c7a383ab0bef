import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { deflateSync, inflateSync } from 'node:zlib';
import type { z } from 'zod';
import { serverSecret } from './settings';

// A sealed value is: format (1 byte), nonce, tag, then AES-256-GCM over deflated JSON.
const FORMAT = 1;
const NONCE_END = 13;
const TAG_END = 29;

/** Each use of the server's secret has a key of its own. */
export function deriveKey(purpose: string, secret = serverSecret()): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'quorate', purpose, 32));
}

/** Stands for `text` without giving it away to anyone who lacks the server's secret. */
export function fingerprint(purpose: string, text = ''): string {
  return createHmac('sha256', deriveKey(purpose)).update(text).digest('hex');
}

/** Tells whether two secrets are the same. The database and each backup keep one. */
export function secretCheck(secret: string): string {
  return createHmac('sha256', deriveKey('secret-check', secret)).digest('hex');
}

export function seal(value: unknown): Uint8Array<ArrayBuffer> {
  const nonce = randomBytes(NONCE_END - 1);
  const cipher = createCipheriv('aes-256-gcm', deriveKey('storage'), nonce);
  const body = Buffer.concat([cipher.update(deflateSync(JSON.stringify(value))), cipher.final()]);
  return new Uint8Array(Buffer.concat([Buffer.of(FORMAT), nonce, cipher.getAuthTag(), body]));
}

export function unseal<T>(sealed: Uint8Array, schema: z.ZodType<T>): T {
  if (sealed[0] !== FORMAT) throw new Error('This value was stored by a newer Quorate.');
  const nonce = sealed.subarray(1, NONCE_END);
  const decipher = createDecipheriv('aes-256-gcm', deriveKey('storage'), nonce);
  decipher.setAuthTag(sealed.subarray(NONCE_END, TAG_END));
  const packed = Buffer.concat([decipher.update(sealed.subarray(TAG_END)), decipher.final()]);
  return schema.parse(JSON.parse(inflateSync(packed).toString()));
}
