import type { Person } from '@/lib/contract/common';
import { db, type Transaction } from '../db/client';

export async function recordRead(
  tx: Transaction,
  user: Person,
  changeId: string,
  revision: number,
): Promise<void> {
  const data = { changeId, userId: user.id, revision };
  await tx.revisionRead.createMany({ data, skipDuplicates: true });
}

/** The newest revision that the user has read, of those before `revision`. */
export async function lastReadBefore(
  user: Person,
  changeId: string,
  revision: number,
): Promise<number | null> {
  const read = await db().revisionRead.findFirst({
    where: { changeId, userId: user.id, revision: { lt: revision } },
    orderBy: { revision: 'desc' },
  });
  return read?.revision ?? null;
}
