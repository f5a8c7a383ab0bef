import type { RunInventories } from '@/lib/core/carry';
import { readInventory } from '@/lib/core/inventory';
import { inventorySourceSchema } from '@/lib/core/model';
import { loadInventory } from '../clusters/inventories';
import type { Transaction } from '../db/client';
import { unseal } from '../encryption';
import type { RunBasis } from './store';

export async function runInventories(
  tx: Transaction,
  { row, plan }: RunBasis,
): Promise<RunInventories> {
  const { base, inventories } = await tx.planRevision.findUniqueOrThrow({
    where: { id: row.planRevisionId },
    select: { base: true, inventories: true },
  });
  const sealed = new Map(inventories.map(({ stepId, content }) => [stepId, content]));
  const steps = plan.steps
    .filter(({ kind }) => kind === 'inventory')
    .map(({ id }) => [id, readInventory(unseal(sealed.get(id)!, inventorySourceSchema))] as const);
  return { base: await loadInventory(base, tx), steps: new Map(steps) };
}
