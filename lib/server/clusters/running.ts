import { changeLabel } from '@/lib/contract/changes';
import { db, type Transaction } from '../db/client';
import { Refusal } from '../errors';

export function runningChange(
  clusterId: string,
  tx: Transaction = db(),
): Promise<{ id: string; number: number; title: string } | null> {
  return tx.change.findFirst({
    where: { clusterId, status: 'running' },
    select: { id: true, number: true, title: true },
  });
}

/** `wish` ends the sentence "Close or abandon it before you …". */
export async function refuseWhileRunning(
  tx: Transaction,
  clusterId: string,
  wish: string,
): Promise<void> {
  const change = await runningChange(clusterId, tx);
  if (!change) return;
  throw new Refusal(
    'conflict',
    `${changeLabel(change.number)} is running on this cluster. Close or abandon it before you ${wish}.`,
  );
}
