// The inventory that a draft is planned from, and the one that it must end in.
import type { Draft } from '@/lib/contract/draft';
import { inventoryStateOf } from '@/lib/core/carry';
import { meaningOf, readInventory } from '@/lib/core/inventory';
import { inventorySourceSchema, type Inventory } from '@/lib/core/model';
import type { ChangeRow } from '../changes/store';
import { loadInventory, meaningsOf, PLAN_ENDS, type StoredRevision } from '../clusters/inventories';
import { db } from '../db/client';
import { storedDraftSchema } from '../drafts/concealment';
import { fingerprint, unseal } from '../encryption';
import { sharedRecent } from '../recent';
import { carriedOver } from './carry-over';

export interface StartingPoint {
  base: StoredRevision;
  inventory: Inventory;
  target?: Inventory;
  /** The same for the same inventories. */
  key: string;
  /** Why nothing can be planned. */
  problem?: string;
}

export const NEEDS_NO_RUN = 'No host, group or variable changes, so this needs no run.';

export const needsNoRun = (from: Inventory, to: Inventory): boolean =>
  meaningOf(from).values === meaningOf(to).values;

/** Weighed in hosts. A draft is checked against the same one at every pause in typing. */
const recent = sharedRecent<Inventory>('targets', 60_000);
const BASE_WEIGHT = 200;

const keyOf = (content: Uint8Array): string =>
  fingerprint('target', Buffer.from(content).toString('base64'));

export function openTarget({ content }: { content: Uint8Array }): Inventory {
  const key = keyOf(content);
  const target = recent.get(key) ?? readInventory(unseal(content, inventorySourceSchema));
  recent.set(key, target, BASE_WEIGHT + target.hosts.size);
  return target;
}

/** Where its own edit has been merged and not run, the cluster is still as it was planned from. */
async function baseBeforeMerge(
  row: ChangeRow,
  draft: Draft,
  inForce: StoredRevision,
): Promise<StoredRevision | undefined> {
  if (row.revision === 0) return undefined;
  const submitted = await db().planRevision.findUniqueOrThrow({
    where: { changeId_number: { changeId: row.id, number: row.revision } },
    select: { ...PLAN_ENDS, draft: true },
  });
  if (inventoryStateOf(submitted, inForce) !== 'edited') return undefined;
  const { operations } = unseal(submitted.draft, storedDraftSchema).draft;
  return JSON.stringify(operations) === JSON.stringify(draft.operations)
    ? submitted.base
    : undefined;
}

export async function startingPoint(
  row: ChangeRow,
  draft: Draft,
  inForce: StoredRevision,
): Promise<StartingPoint> {
  const stored = await db().changeTarget.findUnique({
    where: { changeId: row.id },
    include: { base: true },
  });
  const earlier =
    stored?.base.id === inForce.id ? undefined : await baseBeforeMerge(row, draft, inForce);
  if (!stored) {
    const base = earlier ?? inForce;
    return { base, inventory: await loadInventory(base), key: base.id };
  }
  const [from, to] = [await loadInventory(stored.base), openTarget(stored)];
  const isMerged =
    inventoryStateOf({ base: stored.base, ...meaningsOf(from, to) }, inForce) === 'edited';
  const base = earlier ?? (isMerged ? stored.base : inForce);
  const inventory = await loadInventory(base);
  // Played as it is over a later import, a whole inventory would undo that import.
  const target = base.id === stored.base.id ? to : carriedOver(from, to, inventory);
  const start = { base, inventory, target, key: base.id + keyOf(stored.content) };
  if (target) return needsNoRun(inventory, target) ? { ...start, problem: NEEDS_NO_RUN } : start;
  const problem = `The changed inventory was made from revision ${stored.base.number}, and cannot be merged with revision ${base.number}: it would undo what has changed since. Bring its files up to date, and give them again.`;
  return { ...start, problem };
}
