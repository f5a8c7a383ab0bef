import { randomBytes } from 'node:crypto';
import type pg from 'pg';
import { withConnection } from '../db/connection';
import { secretCheck } from '../encryption';
import { StartupError } from '../errors';
import { WRONG_SECRET } from '../launcher/database';
import { writeArchive, type Entry, type Row } from './archive';
import { PORTABLE_TEXT, hasTable, listTables, quoted, type Table } from './catalogue';
import { FORMAT_VERSION, lockSecret, type Header } from './header';

export interface Tally {
  tables: number;
  rows: number;
}

interface BackupRequest {
  url: string;
  file: string;
  secret: string;
  /** With this, the backup carries the secret. */
  passphrase?: string;
}

async function* rowsOf(client: pg.Client, table: Table): AsyncGenerator<Row> {
  const columns = Object.keys(table.types).map((name) => `${quoted(name)}::text`);
  await client.query(
    `DECLARE rows NO SCROLL CURSOR FOR SELECT ${columns} FROM ${quoted(table.name)}`,
  );
  const next = {
    text: `FETCH ${table.hasLargeValues ? 8 : 1000} FROM rows`,
    rowMode: 'array',
  } as const;
  for (let batch; (batch = await client.query<Row>(next)).rows.length > 0;) yield* batch.rows;
  await client.query('CLOSE rows');
}

async function* entriesOf(client: pg.Client, tally: Tally): AsyncGenerator<Entry> {
  for (const table of await listTables(client)) {
    tally.tables += 1;
    yield { table: table.name, columns: Object.keys(table.types) };
    for await (const row of rowsOf(client, table)) {
      tally.rows += 1;
      yield row;
    }
  }
  const sequences = await client.query<{ sequence: string; value: string }>(`
    SELECT sequencename AS sequence, last_value::text AS value FROM pg_sequences
    WHERE schemaname = current_schema() AND last_value IS NOT NULL`);
  yield* sequences.rows;
}

async function headerOf(client: pg.Client, { secret, passphrase }: BackupRequest): Promise<Header> {
  const check = secretCheck(secret);
  const others = await client.query(
    `SELECT FROM "Setting" WHERE key = 'secret-check' AND value <> $1`,
    [check],
  );
  if (others.rowCount) throw new StartupError(WRONG_SECRET);

  const migrations = await client.query<Header['migrations'][number]>(`
    SELECT migration_name AS name, checksum FROM _prisma_migrations
    WHERE finished_at IS NOT NULL ORDER BY migration_name COLLATE "C"`);
  return {
    format: 'quorate-backup',
    formatVersion: FORMAT_VERSION,
    createdAt: new Date().toISOString(),
    migrations: migrations.rows,
    secretCheck: check,
    nonce: randomBytes(12).toString('hex'),
    lockedSecret: passphrase ? lockSecret(secret, passphrase) : undefined,
  };
}

/** Reads one snapshot and writes nothing, so servers keep running and an older schema stays as it is. */
export function backUp(request: BackupRequest): Promise<Tally> {
  return withConnection(request.url, async (client) => {
    if (!(await hasTable(client, 'Setting'))) {
      throw new StartupError('This database holds no Quorate. Check DATABASE_URL or --data-dir.');
    }
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    await client.query(PORTABLE_TEXT);
    // Keeps migrations out. Unlike a query, it waits for one that is under way before the snapshot.
    await client.query('LOCK TABLE _prisma_migrations IN ACCESS SHARE MODE');
    const tally = { tables: 0, rows: 0 };
    const header = await headerOf(client, request);
    await writeArchive(request.file, header, request.secret, entriesOf(client, tally));
    await client.query('COMMIT');
    return tally;
  });
}
