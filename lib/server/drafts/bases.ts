// The inventory revisions from which a draft's own hosts files were made.
import type { Draft } from '@/lib/contract/draft';
import type { Inventory } from '@/lib/core/model';
import type { ChangeRow } from '../changes/store';
import { loadInventory } from '../clusters/inventories';
import { db } from '../db/client';
import { unseal } from '../encryption';
import { storedDraftSchema, type StoredDraft } from './concealment';

/** Gives a base to each hosts step that names none. */
export function withBases(draft: Draft, baseOf: (key: string) => number): Draft {
  const steps = draft.steps?.map((step) =>
    step.type === 'hosts' ? { ...step, base: step.base ?? baseOf(step.key) } : step,
  );
  return { ...draft, steps: steps ?? null };
}

/** What the reviewers last saw it against, or else what was in force when it was started. */
async function likelyBase({ id, revision, clusterId, createdAt }: ChangeRow): Promise<number> {
  const submitted = await db().planRevision.findUnique({
    where: { changeId_number: { changeId: id, number: revision } },
    select: { base: { select: { number: true } } },
  });
  if (submitted) return submitted.base.number;
  const { _max: newest } = await db().inventoryRevision.aggregate({
    where: { clusterId, createdAt: { lte: createdAt } },
    _max: { number: true },
  });
  return newest.number ?? 1;
}

/** The change's draft, with a base for every hosts step. */
export async function openDraft(row: ChangeRow): Promise<StoredDraft> {
  const stored = unseal(row.draft, storedDraftSchema);
  if (!stored.draft.steps?.some((step) => step.type === 'hosts' && !step.base)) return stored;
  const base = await likelyBase(row);
  return { ...stored, draft: withBases(stored.draft, () => base) };
}

/** By revision number. A number that the cluster never had is left out. */
export async function baseInventories(
  clusterId: string,
  { steps }: Draft,
): Promise<Map<number, Inventory>> {
  const numbers = steps?.flatMap((step) => (step.type === 'hosts' && step.base) || []) ?? [];
  const inventories = new Map<number, Inventory>();
  if (numbers.length === 0) return inventories;
  const where = { clusterId, number: { in: numbers } };
  for (const revision of await db().inventoryRevision.findMany({ where })) {
    inventories.set(revision.number, await loadInventory(revision));
  }
  return inventories;
}
