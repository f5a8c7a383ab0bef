// A backup's first line, which is all that can be read without the server's secret.
import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import * as z from 'zod';
import { StartupError } from '../errors';

export const FORMAT_VERSION = 1;
export const SHORTEST_PASSPHRASE = 12;
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 256 * 1024 * 1024 };

const hex = (bytes: number): z.ZodType<string> => z.hex().length(2 * bytes);

const lockedSecretSchema = z.object({ salt: hex(16), nonce: hex(12), tag: hex(16), data: z.hex() });
type LockedSecret = z.infer<typeof lockedSecretSchema>;

const markSchema = z.object({ format: z.literal('quorate-backup'), formatVersion: z.number() });

const headerSchema = markSchema.extend({
  createdAt: z.iso.datetime(),
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })).min(1),
  secretCheck: z.string(),
  nonce: hex(12),
  /** The server's secret, where the backup was made with a passphrase. */
  lockedSecret: lockedSecretSchema.optional(),
});
export type Header = z.infer<typeof headerSchema>;

export function damaged(): StartupError {
  return new StartupError('The backup is damaged or incomplete. Nothing was restored.');
}

function jsonOrNull(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return null;
  }
}

export function parseHeader(line: string): Header {
  const json = jsonOrNull(line);
  const mark = markSchema.safeParse(json).data;
  if (!mark && !line.includes('"quorate-backup"')) {
    throw new StartupError('This file was not made by quorate backup.');
  }
  if (mark && mark.formatVersion > FORMAT_VERSION) {
    throw new StartupError('This backup was made by a newer Quorate. Restore it with that one.');
  }
  const header = headerSchema.safeParse(json).data;
  if (!header) throw damaged();
  return header;
}

function keyFrom(passphrase: string, salt: string): Buffer {
  return scryptSync(passphrase.normalize('NFKC'), Buffer.from(salt, 'hex'), 32, SCRYPT);
}

export function lockSecret(secret: string, passphrase: string): LockedSecret {
  const [salt, nonce] = [randomBytes(16).toString('hex'), randomBytes(12)];
  const cipher = createCipheriv('aes-256-gcm', keyFrom(passphrase, salt), nonce);
  const data = Buffer.concat([cipher.update(secret), cipher.final()]).toString('hex');
  return { salt, nonce: nonce.toString('hex'), tag: cipher.getAuthTag().toString('hex'), data };
}

export function unlockSecret({ salt, nonce, tag, data }: LockedSecret, passphrase: string): string {
  const key = keyFrom(passphrase, salt);
  const decipher = createDecipheriv('aes-256-gcm', key, Buffer.from(nonce, 'hex'));
  decipher.setAuthTag(Buffer.from(tag, 'hex'));
  try {
    return Buffer.concat([decipher.update(data, 'hex'), decipher.final()]).toString();
  } catch {
    throw new StartupError('That is not the passphrase of this backup.');
  }
}
