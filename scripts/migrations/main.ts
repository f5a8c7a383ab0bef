// With no argument, fails where the committed migrations and the schema differ.
// With a name, writes the difference as a new migration. Both use a throwaway database.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { migrate, readMigrations } from '@/lib/server/db/migrate';
import { PrivatePostgres } from '@/lib/server/launcher/private-postgres';
import { readSchema } from './read-schema';
import { schemaDiff } from './schema-diff';

async function missingSql(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'quorate-migrations-'));
  const postgres = await PrivatePostgres.start(folder);
  try {
    await migrate(postgres.url, readMigrations('.'));
    return await schemaDiff(postgres.url, readSchema());
  } finally {
    await postgres.stop();
    rmSync(folder, { recursive: true });
  }
}

const name = process.argv[2]?.replace(/\W+/g, '_');
const sql = await missingSql();

if (!sql) {
  console.log('The migrations match the schema.');
} else if (name) {
  const number = String(parseInt(readMigrations('.').at(-1)!.name) + 1).padStart(4, '0');
  const folder = `prisma/migrations/${number}_${name}`;
  mkdirSync(folder);
  writeFileSync(`${folder}/migration.sql`, sql);
  console.log(`Wrote ${folder}. Read it: a renamed field comes out as DROP and ADD.`);
} else {
  console.error(`The migrations lack this. Run: npm run db:migration -- NAME\n\n${sql}`);
  process.exitCode = 1;
}
