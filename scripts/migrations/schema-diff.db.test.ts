import { expect, it } from 'vitest';
import { sql, withDatabase } from '@/test/server/database';
import { readSchema } from './read-schema';
import { schemaDiff } from './schema-diff';

withDatabase();
const schema = readSchema();

it('finds no drift between the committed migrations and the schema', async () => {
  expect(await schemaDiff(process.env.DATABASE_URL, schema)).toBe('');
});

it('reports a field that no migration adds', async () => {
  const edited = schema.replace('model Setting {', 'model Setting {\n  note String?');
  expect(await schemaDiff(process.env.DATABASE_URL, edited)).toMatch(
    /"Setting" ADD COLUMN +"note"/,
  );
});

it('reports a column that the schema lacks', async () => {
  await sql(process.env.DATABASE_URL, 'ALTER TABLE "Setting" ADD COLUMN stray text');
  expect(await schemaDiff(process.env.DATABASE_URL, schema)).toMatch(/DROP COLUMN "stray"/);
});
