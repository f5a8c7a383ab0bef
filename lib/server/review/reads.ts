import type { Person } from '@/lib/contract/common';
import { db, type Transaction } from '../db/client';
import { found } from '../errors';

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

export async function markRead(user: Person, changeId: string, revision: number): Promise<void> {
  const where = { changeId_number: { changeId, number: revision } };
  found(await db().planRevision.findUnique({ where, select: { id: true } }), 'revision');
  await recordRead(db(), user, changeId, revision);
}
