import { PrismaPg } from '@prisma/adapter-pg';
import { databaseUrl } from '../settings';
import { PrismaClient, type Prisma } from './generated/client';

export type Transaction = Prisma.TransactionClient;

// Next loads this module once for pages and once for routes; both share one pool.
const shared = globalThis as { quorateDatabase?: PrismaClient };

export function db(): PrismaClient {
  shared.quorateDatabase ??= new PrismaClient({
    adapter: new PrismaPg({
      connectionString: databaseUrl(),
      connectionTimeoutMillis: 10_000,
      // The adapter reads and writes times without an offset.
      options: '-c TimeZone=UTC',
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

export async function databaseAnswers(): Promise<boolean> {
  try {
    await db().$queryRaw`SELECT 1`;
    return true;
  } catch {
    return false;
  }
}

/** Makes transactions that name the same `key` take turns. */
export async function takeTurns(tx: Transaction, key: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;
}
