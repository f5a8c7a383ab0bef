import type pg from 'pg';
import { SERVER_CONNECTION } from '../db/client';
import { withConnection } from '../db/connection';
import { checksumOf, migrate, type Migration } from '../db/migrate';
import { StartupError } from '../errors';
import type { Archive } from './archive';
import { hasTable, listTables, quoted } from './catalogue';
import type { Header } from './header';
import { load, type Loaded } from './load';

export interface Restored extends Loaded {
  /** The migrations that the backup was older than. */
  upgrades: string[];
}

/** The migrations that the backed-up database had, which have to be this version's first ones. */
function migrationsOf({ migrations: had }: Header, known: Migration[]): Migration[] {
  for (const [index, { name, checksum }] of had.entries()) {
    const ours = known[index];
    if (ours?.name !== name || checksumOf(ours) !== checksum) {
      throw new StartupError(
        `The backup has migration ${name}, which this version lacks or has in another form. Restore it with the Quorate that made it, or a newer one.`,
      );
    }
  }
  return known.slice(0, had.length);
}

/** Reads the whole backup, before anything is touched. */
export async function checkArchive(
  archive: Archive,
  secret: string,
  known: Migration[],
): Promise<void> {
  const entries = archive.entries(secret);
  while (!(await entries.next()).done);
  migrationsOf(archive.header, known);
}

/** Removes what a server made that was started but never set up, or what a failed restore left. */
async function clearUnused(client: pg.Client, known: Migration[]): Promise<void> {
  if (!(await hasTable(client, '_prisma_migrations'))) return;
  if (
    (await hasTable(client, 'User')) &&
    (await client.query('SELECT FROM "User" LIMIT 1')).rowCount
  ) {
    throw new StartupError(
      'This database is in use: it has accounts. Restore into a new data folder or an empty database.',
    );
  }
  const strangers = await client.query(
    'SELECT FROM _prisma_migrations WHERE migration_name <> ALL($1)',
    [known.map(({ name }) => name)],
  );
  if (strangers.rowCount) {
    throw new StartupError(
      'This database belongs to another program or a newer Quorate. Restore into an empty one.',
    );
  }
  // A server polls every second, while a pooler keeps the connections of one that has stopped.
  const servers = await client.query(
    `SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = $1
       AND coalesce(state_change, now()) > now() - interval '10 seconds'`,
    [SERVER_CONNECTION],
  );
  if (servers.rowCount)
    throw new StartupError('A Quorate is running on this database. Stop it first.');

  const applied = await client.query<{ name: string }>(
    'SELECT migration_name AS name FROM _prisma_migrations',
  );
  const drops = known
    .filter((migration) => applied.rows.some(({ name }) => name === migration.name))
    .flatMap(({ sql }) => [...sql.matchAll(/^CREATE (TABLE|TYPE|FUNCTION|SEQUENCE) "?(\w+)/gm)])
    .map(([, kind, name = '']) => `DROP ${kind} IF EXISTS ${quoted(name)} CASCADE`);
  await client.query([...drops, 'DROP TABLE _prisma_migrations'].join('; '));
}

/** Builds the schema as it was, fills it, and then migrates, just as the old database would have. */
export function restore(
  url: string,
  archive: Archive,
  secret: string,
  known: Migration[],
): Promise<Restored> {
  return withConnection(url, async (client) => {
    const then = migrationsOf(archive.header, known);
    await clearUnused(client, known);
    const foreign = (await listTables(client)).map(({ name }) => name);
    await migrate(url, then);
    const tables = (await listTables(client)).filter(({ name }) => !foreign.includes(name));
    const loaded = await load(client, tables, archive.entries(secret));
    return { ...loaded, upgrades: await migrate(url, known) };
  });
}
