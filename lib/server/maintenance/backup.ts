import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { backUp } from '../backup/back-up';
import { SHORTEST_PASSPHRASE } from '../backup/header';
import { StartupError, errorMessage } from '../errors';
import { serverSecret } from '../settings';
import { readSecretFile, withInstallation } from './database';

export interface BackupOptions {
  dataDir: string;
  passphraseFile?: string;
}

export async function backupCommand(file: string, options: BackupOptions): Promise<void> {
  const { dataDir, passphraseFile } = options;
  if (existsSync(file)) throw new StartupError(`${file} exists already. Name a new file.`);
  const passphrase = passphraseFile && readSecretFile(passphraseFile);
  if (passphrase !== undefined && passphrase.length < SHORTEST_PASSPHRASE) {
    throw new StartupError(`A passphrase needs ${SHORTEST_PASSPHRASE} characters or more.`);
  }
  const home = process.env.QUORATE_SECRET ? 'QUORATE_SECRET' : join(dataDir, 'secret');

  const { rows, tables } = await withInstallation(dataDir, (url) =>
    backUp({ url, file, passphrase, secret: serverSecret() }).catch((error: unknown) => {
      if (error instanceof StartupError) throw error;
      throw new StartupError(`No backup was written to ${file}: ${errorMessage(error)}`);
    }),
  );
  console.log(`Wrote ${file}: ${rows} rows of ${tables} tables, encrypted.`);
  console.log(
    passphrase
      ? "It carries the server's secret, locked with the passphrase. Keep the two apart."
      : `It cannot be restored without the server's secret, which is in ${home}.\nKeep a copy of that somewhere else, or back up with --passphrase-file.`,
  );
}
