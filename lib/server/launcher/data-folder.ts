import { randomBytes } from 'node:crypto';
import {
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { StartupError, errorCode, errorMessage } from '../errors';

export const isRoot = (): boolean => process.getuid?.() === 0;

export function defaultDataFolder(): string {
  if (isRoot()) return '/var/lib/quorate';
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'quorate');
}

/** The random value kept in a file of the data folder, which is made on first use. */
export function keptSecret(folder: string, name: string): string {
  const file = join(folder, name);
  try {
    if (!existsSync(file)) createSecret(folder, file, randomBytes(32).toString('hex'));
    return readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw new StartupError(
      `The data folder ${folder} cannot be used (${errorMessage(error)}). Name another with --data-dir.`,
    );
  }
}

/** The server's secret, without making one. */
export function existingSecret(folder: string): string | null {
  if (process.env.QUORATE_SECRET) return process.env.QUORATE_SECRET;
  return existsSync(join(folder, 'secret')) ? keptSecret(folder, 'secret') : null;
}

/** Makes `secret` the folder's. Another one is never destroyed; returns where it was moved. */
export function adoptSecret(folder: string, secret: string): string | null {
  const file = join(folder, 'secret');
  const differs = existsSync(file) && keptSecret(folder, 'secret') !== secret;
  const aside = differs ? `${file}.before-${Date.now()}` : null;
  try {
    if (aside) renameSync(file, aside);
    createSecret(folder, file, secret);
  } catch (error) {
    throw new StartupError(
      `The secret cannot be kept in ${folder} (${errorMessage(error)}). Start the server with it in QUORATE_SECRET.`,
    );
  }
  return aside;
}

function createSecret(folder: string, file: string, value: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o711 });
  // Linked into place, so that neither a crash nor a second process sees half a secret.
  const unfinished = `${file}.${process.pid}`;
  writeFileSync(unfinished, `${value}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(unfinished, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(unfinished);
  }
}
