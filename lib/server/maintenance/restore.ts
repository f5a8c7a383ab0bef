import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { audit } from '../audit';
import { verifyChain } from '../audit/chain';
import { openArchive } from '../backup/archive';
import { unlockSecret, type Header } from '../backup/header';
import { checkArchive, restore } from '../backup/restore';
import { db } from '../db/client';
import { readMigrations } from '../db/migrate';
import { secretCheck } from '../encryption';
import { StartupError, errorMessage } from '../errors';
import { adoptSecret, existingSecret } from '../launcher/data-folder';
import { PROJECT_ROOT } from '../launcher/environment';
import type { BackupOptions } from './backup';
import { readSecretFile, withOwnDatabase } from './database';

interface RestoreOptions extends BackupOptions {
  secretFile?: string;
}

function offeredSecret(header: Header, options: RestoreOptions): string | null {
  if (options.secretFile) return readSecretFile(options.secretFile);
  if (!options.passphraseFile) return existingSecret(options.dataDir);
  if (!header.lockedSecret) {
    throw new StartupError('This backup was made without a passphrase. Use --secret-file.');
  }
  return unlockSecret(header.lockedSecret, readSecretFile(options.passphraseFile));
}

function secretFor(header: Header, options: RestoreOptions): string {
  const secret = offeredSecret(header, options);
  if (!secret || secretCheck(secret) !== header.secretCheck) {
    const passphrase = header.lockedSecret ? ', or its passphrase with --passphrase-file' : '';
    throw new StartupError(
      `This backup opens only with the secret of the server that made it. Give that with --secret-file or QUORATE_SECRET${passphrase}.`,
    );
  }
  if (process.env.QUORATE_SECRET && process.env.QUORATE_SECRET !== secret) {
    throw new StartupError(
      "QUORATE_SECRET is not this backup's secret, so the restored server would not start. Unset it.",
    );
  }
  return secret;
}

function refuseDisplacingSecret(dataDir: string, secret: string): void {
  const kept = existingSecret(dataDir);
  if (
    process.env.DATABASE_URL &&
    kept &&
    kept !== secret &&
    existsSync(join(dataDir, 'postgres'))
  ) {
    throw new StartupError(
      `${dataDir} holds another database, with its own secret. Name a new folder with --data-dir.`,
    );
  }
}

function keepSecret(dataDir: string, secret: string): void {
  if (process.env.QUORATE_SECRET) {
    console.log('Start the server with the same QUORATE_SECRET.');
    return;
  }
  const aside = adoptSecret(dataDir, secret);
  console.log(`The server's secret is in ${join(dataDir, 'secret')}.`);
  if (aside) console.log(`The one that was there is now ${aside}.`);
}

function explained(what: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof StartupError
      ? error
      : new StartupError(`${what}: ${errorMessage(error)}`);
  };
}

export async function restoreCommand(file: string, options: RestoreOptions): Promise<void> {
  const archive = await openArchive(file).catch(explained(`${file} cannot be read`));
  const { createdAt } = archive.header;
  const secret = secretFor(archive.header, options);
  const migrations = readMigrations(PROJECT_ROOT);
  await checkArchive(archive, secret, migrations);

  refuseDisplacingSecret(options.dataDir, secret);

  await withOwnDatabase(options.dataDir, async (url) => {
    const { rows, tables, skipped, upgrades } = await restore(
      url,
      archive,
      secret,
      migrations,
    ).catch(explained('Nothing was restored'));
    console.log(`Restored ${rows} rows of ${tables} tables, as they were at ${createdAt}.`);
    if (skipped.length > 0) console.log(`Left out, as not Quorate's: ${skipped.join(', ')}.`);
    if (upgrades.length > 0) console.log(`Then migrated: ${upgrades.join(', ')}.`);
    keepSecret(options.dataDir, secret);

    const { events, head, fault } = await verifyChain();
    await db().$transaction((tx) => audit(tx, null, 'backup.restored', {}, { createdAt, head }));
    console.log(
      fault
        ? `The audit chain was already broken when the backup was made. ${fault}`
        : `The audit chain is valid: ${events} events, head ${head ?? 'none'}.`,
    );
    if (fault) process.exitCode = 1;
  });
}
