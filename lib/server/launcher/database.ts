import { withConnection } from '../db/connection';
import { migrate, readMigrations } from '../db/migrate';
import { secretCheck } from '../encryption';
import { StartupError, errorMessage } from '../errors';
import { serverSecret } from '../settings';

export const WRONG_SECRET =
  'This database was encrypted with another secret. Set QUORATE_SECRET to it, or put back the file named "secret" in the data folder.';

/** With another secret the server would start, and then fail on every stored file. */
async function checkSecret(url: string): Promise<void> {
  const ours = secretCheck(serverSecret());
  const { rows } = await withConnection(url, (client) =>
    client.query<{ value: string }>(
      `INSERT INTO "Setting" (key, value) VALUES ('secret-check', $1)
       ON CONFLICT (key) DO UPDATE SET value = "Setting".value RETURNING value`,
      [ours],
    ),
  );
  if (rows[0]?.value !== ours) {
    throw new StartupError(WRONG_SECRET);
  }
}

export async function prepareDatabase(url: string, projectRoot: string): Promise<void> {
  try {
    await migrate(url, readMigrations(projectRoot));
    await checkSecret(url);
  } catch (error) {
    if (error instanceof StartupError) throw error;
    throw new StartupError(
      `The database cannot be used: ${errorMessage(error)}. Check DATABASE_URL.`,
    );
  }
}
