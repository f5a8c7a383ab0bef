// What the database holds is asked of Postgres, so a new table needs no code here.
import pg from 'pg';

export const quoted = pg.escapeIdentifier;

/** Values travel as text, which has to read the same on every server. For one transaction. */
export const PORTABLE_TEXT = `SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO, YMD';
  SET LOCAL IntervalStyle = 'postgres'; SET LOCAL bytea_output = 'hex';
  SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0;
  SET LOCAL idle_in_transaction_session_timeout = 0`;

export interface Table {
  name: string;
  /** Each column's type, by name and in order. */
  types: Record<string, string>;
  hasLargeValues: boolean;
}

export async function listTables(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT relname AS name,
      coalesce(pg_relation_size(nullif(reltoastrelid, 0)), 0) > 0 AS "hasLargeValues",
      (SELECT json_object_agg(attname, format_type(atttypid, atttypmod) ORDER BY attnum)
       FROM pg_attribute
       WHERE attrelid = class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS types
    FROM pg_class class
    WHERE relkind = 'r' AND relnamespace = to_regnamespace(quote_ident(current_schema()))
      AND relname <> '_prisma_migrations'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = class.oid AND deptype = 'e')
    ORDER BY relname`);
  return rows;
}

export async function hasTable(client: pg.Client, name: string): Promise<boolean> {
  const { rowCount } = await client.query('SELECT WHERE to_regclass($1) IS NOT NULL', [
    quoted(name),
  ]);
  return rowCount === 1;
}
