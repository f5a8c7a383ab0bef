import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, inject, vi } from 'vitest';
import { disconnect } from '@/lib/server/db/client';
import { withConnection } from '@/lib/server/db/connection';
import { migrate, readMigrations } from '@/lib/server/db/migrate';

export async function sql(url: string, text: string, values = []) {
  // pg reads any text as an address, so a slip in a test must not leave this machine.
  if (URL.parse(url)?.hostname !== '127.0.0.1') throw new Error('Not a loopback database');
  return (await withConnection(url, (client) => client.query(text, values))).rows;
}

/** Returns the address of a new, empty database. */
export async function emptyDatabase(): Promise<string> {
  const server = inject('postgresUrl');
  const name = `test_${randomBytes(6).toString('hex')}`;
  await sql(server, `CREATE DATABASE ${name}`);
  return server.replace(/postgres$/, name);
}

/** Points the server's code at a migrated database, for the tests of one file. */
export function withDatabase() {
  beforeAll(async () => {
    process.env.DATABASE_URL = await emptyDatabase();
    process.env.QUORATE_SECRET = randomBytes(32).toString('hex');
    await migrate(process.env.DATABASE_URL, readMigrations('.'));
  });
  afterAll(async () => {
    // The next file runs in this process.
    vi.unstubAllEnvs();
    vi.useRealTimers();
    vi.restoreAllMocks();
    await disconnect();
  });
}

/** Moves the server's code to another database. */
export async function pointAt(url: string) {
  await disconnect();
  process.env.DATABASE_URL = url;
}
