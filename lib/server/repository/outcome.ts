import type { Person } from '@/lib/contract/common';
import { inventoryStateOf } from '@/lib/core/carry';
import { inventoryChecksum, meaningOf, meansTheSame } from '@/lib/core/inventory';
import type { Inventory } from '@/lib/core/model';
import { loadInventory, loadRevision, PLAN_ENDS, type ClusterRow } from '../clusters/inventories';
import { recordRevision, type Outcome } from '../clusters/record-revision';
import type { Transaction } from '../db/client';
import { carriedOver } from './carry-over';

interface Ending extends Omit<Outcome, 'before'> {
  planRevisionId: string;
  inventory: Inventory;
  /** A rebuilt host leaves the files as they were, and is a new member all the same. */
  hasMoved: boolean;
}

/** What was pushed since planning is kept, where it changes nothing that the change has left. */
function withPushes(base: Inventory, outcome: Inventory, inForce: Inventory): Inventory {
  if (meansTheSame(outcome, inForce)) return inForce;
  const merged = carriedOver(base, outcome, inForce);
  return merged && meaningOf(merged).values === meaningOf(outcome).values ? merged : outcome;
}

/** Stores what a change has left, but never over other work. The caller holds the cluster's lock. */
export async function recordOutcome(
  tx: Transaction,
  user: Person,
  cluster: ClusterRow,
  { planRevisionId, inventory, hasMoved, ...change }: Ending,
): Promise<{ inventoryRevision: number | null; inventoryKept: boolean }> {
  const plan = await tx.planRevision.findUniqueOrThrow({
    where: { id: planRevisionId },
    select: PLAN_ENDS,
  });
  const revision = await loadRevision(tx, cluster.id, cluster.revision);
  const [before, inForce] = [await loadInventory(plan.base, tx), await loadInventory(revision, tx)];
  const state = inventoryStateOf(plan, revision);
  if (state === 'other' && !meansTheSame(inventory, inForce))
    return { inventoryRevision: null, inventoryKept: true };

  const after = revision.id === plan.base.id ? inventory : withPushes(before, inventory, inForce);
  const isNews =
    hasMoved || state === 'edited' || inventoryChecksum(after.source) !== revision.checksum;
  const inventoryRevision = isNews
    ? await recordRevision(tx, user, cluster, after, { change: { ...change, before } })
    : null;
  return { inventoryRevision, inventoryKept: false };
}
