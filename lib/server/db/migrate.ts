import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type pg from 'pg';
import { StartupError, errorMessage } from '../errors';
import { withConnection } from './connection';

// The lock and the table are those of `prisma migrate deploy`, which needs a downloaded engine.
const MIGRATION_LOCK = 72707369;
const HISTORY_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY,
  checksum varchar(64) NOT NULL,
  finished_at timestamptz,
  migration_name varchar(255) NOT NULL,
  logs text,
  rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0
)`;

export interface Migration {
  name: string;
  sql: string;
}

export function readMigrations(projectRoot: string): Migration[] {
  const folder = join(projectRoot, 'prisma/migrations');
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name)
    .sort()
    .map((name) => ({ name, sql: readFileSync(join(folder, name, 'migration.sql'), 'utf8') }));
}

export const checksumOf = ({ sql }: Migration): string =>
  createHash('sha256').update(sql).digest('hex');

async function pendingOf(client: pg.Client, migrations: Migration[]): Promise<Migration[]> {
  const { rows } = await client.query<{ name: string; checksum: string }>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL',
  );
  for (const { name, checksum } of rows) {
    const migration = migrations.find((candidate) => candidate.name === name);
    if (!migration) {
      throw new StartupError(
        `The database has migration ${name}, which this version lacks. Run a newer Quorate.`,
      );
    }
    if (checksumOf(migration) !== checksum) {
      throw new StartupError(
        `Migration ${name} was edited after it was applied. Restore the file.`,
      );
    }
  }
  return migrations.filter(({ name }) => !rows.some((row) => row.name === name));
}

async function apply(client: pg.Client, migration: Migration): Promise<void> {
  try {
    // A backup holds this table for as long as it reads.
    await client.query('LOCK TABLE _prisma_migrations');
    await client.query(migration.sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksumOf(migration), migration.name],
    );
  } catch (error) {
    throw new StartupError(
      `Migration ${migration.name} failed and was rolled back: ${errorMessage(error)}`,
    );
  }
}

/** The lock ends with the transaction: behind a pooler, a session's lock would outlive its client. */
async function applyNext(client: pg.Client, migrations: Migration[]): Promise<string | undefined> {
  await client.query('BEGIN ISOLATION LEVEL READ COMMITTED');
  await client.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
  await client.query(HISTORY_TABLE);
  const [next] = await pendingOf(client, migrations);
  if (next) await apply(client, next);
  await client.query('COMMIT');
  return next?.name;
}

/** Applies what is missing, each in a transaction, and returns the names. Safe to run twice at once. */
export function migrate(url: string, migrations: Migration[]): Promise<string[]> {
  return withConnection(url, async (client) => {
    const applied: string[] = [];
    for (let name; (name = await applyNext(client, migrations));) applied.push(name);
    return applied;
  });
}
