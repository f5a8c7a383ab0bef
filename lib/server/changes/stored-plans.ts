import type { Plan } from '@/lib/core/model';
import { readPlan } from '@/lib/core/plan';
import { db, type Transaction } from '../db/client';
import { found } from '../errors';
import { sharedRecent } from '../recent';

/** A submitted plan never changes. Weighed in characters of its text. */
const recent = sharedRecent<{ text: string; plan: Plan }>('stored-plans', 10_000_000);

const keyOf = (changeId: string, number: number): string => `${changeId} ${number}`;

/** For a caller that has the text in hand. */
export function parsedPlan(changeId: string, number: number, text: string): Plan {
  const key = keyOf(changeId, number);
  const known = recent.get(key);
  if (known?.text === text) return known.plan;
  const plan = readPlan(text);
  recent.set(key, { text, plan }, text.length);
  return plan;
}

export async function submittedPlan(
  changeId: string,
  number: number,
  tx: Transaction = db(),
): Promise<Plan> {
  const known = recent.get(keyOf(changeId, number));
  if (known) return known.plan;
  const stored = await tx.planRevision.findUnique({
    where: { changeId_number: { changeId, number } },
    select: { text: true },
  });
  return parsedPlan(changeId, number, found(stored, 'revision').text);
}
