import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { disconnect } from '../db/client';
import { connect } from '../db/connection';
import { StartupError, errorMessage } from '../errors';
import { existingSecret } from '../launcher/data-folder';
import { WRONG_SECRET } from '../launcher/database';
import { PrivatePostgres, runningIn } from '../launcher/private-postgres';

type Work<T> = (url: string) => Promise<T>;

async function at<T>(url: string, work: Work<T>): Promise<T> {
  const probe = await connect(url).catch((error: unknown) => {
    throw new StartupError(
      `The database cannot be used: ${errorMessage(error)}. Check DATABASE_URL.`,
    );
  });
  await probe.end();
  process.env.DATABASE_URL = url;
  return work(url).finally(disconnect);
}

/** Works on DATABASE_URL, or else starts the folder's private database, making it if need be. */
export async function withOwnDatabase<T>(dataDir: string, work: Work<T>): Promise<T> {
  if (process.env.DATABASE_URL) return at(process.env.DATABASE_URL, work);
  const postgres = await PrivatePostgres.start(dataDir);
  return at(postgres.url, work).finally(() => postgres.stop());
}

/** Works on the database that `quorate serve` would use, whether that is running or not. */
export async function withInstallation<T>(dataDir: string, work: Work<T>): Promise<T> {
  const isPrivate = !process.env.DATABASE_URL;
  const secret = existingSecret(dataDir);
  if (isPrivate && !existsSync(join(dataDir, 'postgres'))) {
    throw new StartupError(
      `There is no database in ${dataDir}. Name the server's folder with --data-dir, or set DATABASE_URL.`,
    );
  }
  if (!secret) throw new StartupError(WRONG_SECRET);
  process.env.QUORATE_SECRET = secret;

  const running = isPrivate ? await runningIn(dataDir) : null;
  await running?.client.end();
  return running ? at(running.url, work) : withOwnDatabase(dataDir, work);
}

/** A secret comes from a file, as arguments can be read by everyone on the machine. */
export function readSecretFile(file: string): string {
  try {
    return readFileSync(file, 'utf8')
      .replace(/^\uFEFF/, '')
      .trim();
  } catch (error) {
    throw new StartupError(`${file} cannot be read: ${errorMessage(error)}`);
  }
}
