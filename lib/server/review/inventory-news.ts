import { inventoryNews, SUBMITTED, type ReviewState } from '@/lib/core/carry';
import { loadInventory, type StoredRevision } from '../clusters/inventories';
import type { Transaction } from '../db/client';
import { sharedRecent } from '../recent';
import { inWorkerUnlessLocked } from '../worker/locked';

interface Revisions {
  base: StoredRevision;
  inForce: StoredRevision;
}

const recent = sharedRecent<{ news: string | undefined }>('inventory-news', 1_000);

const compare = inWorkerUnlessLocked('inventoryNews', async (tx, { base, inForce }: Revisions) =>
  inventoryNews(await loadInventory(base, tx), await loadInventory(inForce, tx)),
);

/** What has changed in the inventory since a waiting plan was made. */
export async function newsOfInventory(
  tx: Transaction,
  { cluster, status }: ReviewState,
  revisions: Revisions,
): Promise<string | undefined> {
  if (cluster.inventoryState !== 'other' || !SUBMITTED.includes(status)) return undefined;
  const { base, inForce } = revisions;
  const key = `${base.id} ${inForce.id}`;
  const known = recent.get(key) ?? { news: await compare(tx, base.clusterId, revisions) };
  recent.set(key, known);
  return known.news;
}
