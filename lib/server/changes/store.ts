import type { Person } from '@/lib/contract/common';
import { changeStatusSchema, type ChangeStatus, type Unmet } from '@/lib/core/model';
import { PERSON } from '../audit';
import { lockCluster } from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import type { Prisma } from '../db/generated/client';
import type { ChangeStatus as StoredStatus } from '../db/generated/enums';
import { Refusal, found } from '../errors';

const WITH = { cluster: true, author: PERSON } as const;
export type ChangeRow = Prisma.ChangeGetPayload<{ include: typeof WITH }>;

export const statusOf = (row: { status: StoredStatus }): ChangeStatus =>
  changeStatusSchema.parse(row.status.replace('_', '-'));

export const storedStatus = (status: ChangeStatus): StoredStatus =>
  status.replace('-', '_') as StoredStatus;

export const CLOSED: StoredStatus[] = ['done', 'abandoned', 'cancelled'];

export async function loadChange(id: string, tx: Transaction = db()): Promise<ChangeRow> {
  return found(await tx.change.findUnique({ where: { id }, include: WITH }), 'change');
}

/** Runs `work` in one transaction, while nothing else writes to the change or its cluster. */
export function withChange<T>(
  id: string,
  work: (tx: Transaction, row: ChangeRow) => Promise<T>,
): Promise<T> {
  return db().$transaction(async (tx) => {
    const owner = await tx.change.findUnique({ where: { id }, select: { clusterId: true } });
    await lockCluster(tx, found(owner, 'change').clusterId);
    return work(tx, await loadChange(id, tx));
  });
}

export function passGate(refusal: string, unmet: Unmet[]): void {
  if (unmet.length > 0) throw new Refusal('conflict', refusal, unmet);
}

export async function setStatus(tx: Transaction, id: string, status: ChangeStatus): Promise<void> {
  await tx.change.update({
    where: { id },
    data: { status: storedStatus(status) },
    select: { id: true },
  });
}

export async function addEditor(tx: Transaction, changeId: string, user: Person): Promise<void> {
  await tx.changeEditor.createMany({ data: { changeId, userId: user.id }, skipDuplicates: true });
}

export const NOT_SUBMITTED: Unmet[] = [
  { code: 'wrong-status', cause: 'This change has not been submitted.' },
];
