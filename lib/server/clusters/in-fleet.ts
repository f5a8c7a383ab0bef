import { db, type Transaction } from '../db/client';
import { Refusal, found } from '../errors';

/** A Prisma filter on clusters: neither archived nor erased. */
export const IN_FLEET = { removedAt: null } as const;

export async function refuseRemovedCluster(id: string, tx: Transaction = db()): Promise<void> {
  const cluster = await tx.cluster.findUnique({
    where: { id, erased: false },
    select: { name: true, removedAt: true },
  });
  const { name, removedAt } = found(cluster, 'cluster');
  if (removedAt) {
    throw new Refusal(
      'conflict',
      `${name} is archived, and only for reading. An admin can restore it.`,
    );
  }
}
