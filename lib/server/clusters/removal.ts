import type { User } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import type { Removal } from '@/lib/contract/clusters';
import { audit } from '../audit';
import { loadChange } from '../changes/store';
import { OPEN } from '../changes/summaries';
import { cancel } from '../changes/transitions';
import { db, type Transaction } from '../db/client';
import { Refusal } from '../errors';
import { underName } from './commands';
import { refuseRemovedCluster } from './in-fleet';
import { loadCluster, lockCluster } from './inventories';
import { refuseWhileRunning } from './running';

/** Anything beyond the first import. */
export async function hasHistory(id: string, tx: Transaction = db()): Promise<boolean> {
  const OR = [{ revision: { gt: 1 } }, { changes: { some: {} } }, { evidence: { some: {} } }];
  return (await tx.cluster.count({ where: { id, OR } })) > 0;
}

/** Nobody could give the review afterwards. */
async function refuseWhileReviewOwed(tx: Transaction, clusterId: string): Promise<void> {
  const change = await tx.change.findFirst({
    where: { clusterId, breakGlass: { review: null } },
    select: { number: true },
  });
  if (!change) return;
  throw new Refusal(
    'conflict',
    `${changeLabel(change.number)} was started with break-glass. Review that before you remove the cluster.`,
  );
}

/** What would otherwise stay in inboxes and on the calendar. */
async function endWhatIsOpen(tx: Transaction, user: User, clusterId: string): Promise<void> {
  const open = await tx.change.findMany({ where: { clusterId, ...OPEN }, select: { id: true } });
  for (const { id } of open) await cancel(tx, user, await loadChange(id, tx));

  const now = new Date();
  const lifted = await tx.freeze.updateManyAndReturn({
    where: { clusterId, liftedAt: null, end: { gt: now } },
    data: { liftedAt: now },
  });
  for (const { id, reason } of lifted) {
    await audit(tx, user, 'freeze.lifted', { clusterId }, { id, reason });
  }
}

async function eraseInventory(tx: Transaction, clusterId: string): Promise<void> {
  const revision = { clusterId };
  await tx.clusterStatus.deleteMany({ where: { clusterId } });
  await tx.lastPush.deleteMany({ where: { clusterId } });
  await tx.etcdMember.deleteMany({ where: { clusterId } });
  await tx.groupMembership.deleteMany({ where: { host: { revision } } });
  await tx.host.deleteMany({ where: { revision } });
  await tx.inventoryFile.deleteMany({ where: { revision } });
  await tx.inventoryRevision.deleteMany({ where: revision });
}

export function removeCluster(user: User, id: string): Promise<Removal> {
  return db().$transaction(async (tx) => {
    const { name } = await lockCluster(tx, id);
    await refuseRemovedCluster(id, tx);
    await refuseWhileRunning(tx, id, 'remove the cluster');
    await refuseWhileReviewOwed(tx, id);
    await endWhatIsOpen(tx, user, id);

    const erased = !(await hasHistory(id, tx));
    await tx.cluster.update({ where: { id }, data: { removedAt: new Date(), erased } });
    if (erased) await eraseInventory(tx, id);
    const outcome = erased ? 'erased' : 'archived';
    await audit(tx, user, `cluster.${outcome}`, { clusterId: id }, { name });
    return { outcome };
  });
}

export async function restoreCluster(user: User, id: string): Promise<void> {
  const { name } = await loadCluster(id);
  await underName(name, async (tx) => {
    const { count } = await tx.cluster.updateMany({
      where: { id, erased: false, removedAt: { not: null } },
      data: { removedAt: null },
    });
    if (count > 0) await audit(tx, user, 'cluster.restored', { clusterId: id }, { name });
  });
}
