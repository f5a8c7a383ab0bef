import { expect, it } from 'vitest';
import { emptyDatabase, sql } from '@/test/server/database';
import { migrate } from './migrate';

const first = { name: '0001_first', sql: 'CREATE TABLE first (id int)' };

it('applies a migration once when several servers start together', async () => {
  const url = await emptyDatabase();
  const applied = await Promise.all(Array.from({ length: 6 }, () => migrate(url, [first])));
  expect(applied.flat()).toEqual(['0001_first']);
});

it('leaves nothing of a migration that fails', async () => {
  const url = await emptyDatabase();
  const broken = { name: '0002_broken', sql: 'CREATE TABLE second (id int); SELECT 1 / 0' };
  await expect(migrate(url, [first, broken])).rejects.toThrow(
    /0002_broken failed.*division by zero/,
  );
  expect(
    await sql(url, "SELECT to_regclass('first') AS first, to_regclass('second') AS second"),
  ).toEqual([{ first: 'first', second: null }]);
});

it('refuses an edited migration, and a database from a newer version', async () => {
  const url = await emptyDatabase();
  await migrate(url, [first]);
  await expect(migrate(url, [{ ...first, sql: `${first.sql};` }])).rejects.toThrow(/was edited/);
  await expect(migrate(url, [])).rejects.toThrow(/Run a newer Quorate/);
});
