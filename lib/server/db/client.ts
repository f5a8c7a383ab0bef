import { setTimeout as sleep } from 'node:timers/promises';
import { PrismaPg } from '@prisma/adapter-pg';
import { databaseUrl } from '../settings';
import { PrismaClient, type Prisma } from './generated/client';

export type Transaction = Prisma.TransactionClient;

const PATIENCE_MS = 10_000;

/**
 * The adapter reads and writes times as ISO text with no offset. PgBouncer refuses start-up options,
 * but it keeps these two settings for each client, whichever server connection that is lent.
 */
const TIMES_IN_UTC = `SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'`;

/** How a running server's connections show in pg_stat_activity. */
export const SERVER_CONNECTION = 'quorate';

// Next loads this module once for pages and once for routes; both share one pool.
const shared = globalThis as { quorateDatabase?: PrismaClient };

export function db(): PrismaClient {
  shared.quorateDatabase ??= new PrismaClient({
    adapter: new PrismaPg({
      connectionString: databaseUrl(),
      application_name: SERVER_CONNECTION,
      connectionTimeoutMillis: 10_000,
      keepAlive: true,
      onConnect: (client) => client.query(TIMES_IN_UTC),
    }),
    transactionOptions: { maxWait: 30_000, timeout: 120_000 },
  });
  return shared.quorateDatabase;
}

export async function disconnect(): Promise<void> {
  const client = shared.quorateDatabase;
  delete shared.quorateDatabase;
  await client?.$disconnect();
}

/** A database that has hung counts as not answering. */
export async function databaseAnswers(): Promise<boolean> {
  try {
    const answered = db().$queryRaw`SELECT 1`.then(() => true);
    return await Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
  } catch {
    return false;
  }
}

/** Makes transactions that name the same `key` take turns. */
export async function takeTurns(tx: Transaction, key: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;
}
