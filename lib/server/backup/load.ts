import type pg from 'pg';
import { StartupError } from '../errors';
import type { Entry, Row } from './archive';
import type { Tally } from './back-up';
import { PORTABLE_TEXT, quoted, type Table } from './catalogue';

const BATCH_ROWS = 2_000;
const BATCH_CHARACTERS = 4_000_000;

export interface Loaded extends Tally {
  /** Tables that stood beside Quorate's own in the old database. */
  skipped: string[];
}

interface Inserter {
  add(row: Row): Promise<void>;
  flush(): Promise<void>;
}

function inserter(client: pg.Client, { name, types }: Table, columns: string[]): Inserter {
  const unknown = columns.find((column) => !types[column]);
  if (unknown) {
    throw new StartupError(`The backup has a column ${name}.${unknown} that no migration makes.`);
  }
  const values = columns.map((column, index) => `(item ->> ${index})::${types[column]}`);
  const sql = `INSERT INTO ${quoted(name)} (${columns.map(quoted)}) OVERRIDING SYSTEM VALUE
    SELECT ${values} FROM jsonb_array_elements($1) AS batch(item)`;

  let batch: Row[] = [];
  let characters = 0;
  async function flush(): Promise<void> {
    if (batch.length > 0) await client.query(sql, [JSON.stringify(batch)]);
    [batch, characters] = [[], 0];
  }
  async function add(row: Row): Promise<void> {
    batch.push(row);
    for (const value of row) characters += value?.length ?? 0;
    if (batch.length >= BATCH_ROWS || characters >= BATCH_CHARACTERS) await flush();
  }
  return { add, flush };
}

async function insertAll(
  client: pg.Client,
  tables: Table[],
  entries: AsyncIterable<Entry>,
): Promise<Loaded> {
  const loaded: Loaded = { tables: 0, rows: 0, skipped: [] };
  let current: Inserter | undefined;
  for await (const entry of entries) {
    if (Array.isArray(entry)) {
      if (current) loaded.rows += 1;
      await current?.add(entry);
    } else if ('sequence' in entry) {
      await client.query('SELECT setval(to_regclass($1), $2)', [
        quoted(entry.sequence),
        entry.value,
      ]);
    } else {
      await current?.flush();
      const table = tables.find(({ name }) => name === entry.table);
      current = table && inserter(client, table, entry.columns);
      if (table) loaded.tables += 1;
      else loaded.skipped.push(entry.table);
    }
  }
  await current?.flush();
  return loaded;
}

/**
 * Fills `tables` in one transaction. Triggers are off, as they judged these rows when they were
 * first written. Foreign keys are taken off and put back, which checks them and needs no superuser.
 */
export async function load(
  client: pg.Client,
  tables: Table[],
  entries: AsyncIterable<Entry>,
): Promise<Loaded> {
  const names = tables.map(({ name }) => quoted(name));
  await client.query('BEGIN');
  await client.query(PORTABLE_TEXT);
  const { rows: keys } = await client.query<{ remove: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS remove,
       format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::regclass[])`,
    [names],
  );
  for (const { remove } of keys) await client.query(remove);
  for (const name of names) await client.query(`ALTER TABLE ${name} DISABLE TRIGGER USER`);
  await client.query(`TRUNCATE ${names}`);

  const loaded = await insertAll(client, tables, entries);

  for (const { add } of keys) await client.query(add);
  for (const name of names) await client.query(`ALTER TABLE ${name} ENABLE TRIGGER USER`);
  await client.query(`ANALYZE ${names}`);
  await client.query('COMMIT');
  return loaded;
}
