// A plan outlives a push of comments, and of its own edit. Its steps still start from its own files.
import type { User } from '@/lib/contract/accounts';
import type { StartingState } from '@/lib/contract/repository';
import { inventoryStateOf, patchCommand, startingStateText } from '@/lib/core/carry';
import type { Audience } from '@/lib/core/inventory';
import type { InventoryState } from '@/lib/core/model';
import { CLOSED, loadChange, type ChangeRow } from '../changes/store';
import {
  loadInventory,
  loadRevision,
  PLAN_ENDS,
  type StoredRevision,
} from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import { found } from '../errors';
import { audienceOf } from '../permissions';
import { inWorker } from '../worker/jobs';
import { shortDiff } from './diff';

interface Standing {
  state: InventoryState;
  base: StoredRevision;
  inForce: StoredRevision;
  /** The plan holds, and the files in force are not the ones that its steps start from. */
  differs: boolean;
}

export async function standingOf(tx: Transaction, row: ChangeRow): Promise<Standing> {
  const where = { changeId_number: { changeId: row.id, number: row.revision } };
  const plan = found(await tx.planRevision.findUnique({ where, select: PLAN_ENDS }), 'revision');
  const inForce = await loadRevision(tx, row.clusterId, row.cluster.revision);
  const state = inventoryStateOf(plan, inForce);
  const isAhead = row.status !== 'draft' && !CLOSED.includes(row.status);
  return {
    state,
    base: plan.base,
    inForce,
    differs: isAhead && (state === 'reworded' || state === 'edited'),
  };
}

/** For the run's record and for paper. Undefined where the files are as they were planned from. */
export async function startingNote(tx: Transaction, row: ChangeRow): Promise<string | undefined> {
  const { state, base, inForce, differs } = await standingOf(tx, row);
  if (!differs) return undefined;
  return `Inventory revision ${inForce.number} ${startingStateText(state === 'edited')}. The steps start from the files of revision ${base.number}.`;
}

const rewindOf = inWorker(
  'rewind',
  async (_: string, { base, inForce }: Standing, inventoryPath: string, audience: Audience) => {
    const diff = shortDiff(await loadInventory(inForce), await loadInventory(base), audience);
    return { ...diff, command: patchCommand(inventoryPath, diff) };
  },
);

export async function getStartingState(user: User, changeId: string): Promise<StartingState> {
  const row = await loadChange(changeId);
  const standing = await standingOf(db(), row);
  const { state, inForce, differs } = standing;
  const audience = audienceOf(user, row.clusterId);
  const rewind = differs
    ? await rewindOf(changeId, standing, row.cluster.inventoryPath, audience)
    : null;
  return { state, revision: inForce.number, commit: inForce.commit, rewind };
}
