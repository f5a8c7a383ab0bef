import * as z from 'zod';
import { inventoryStateOf, type ClusterBasis, type PlanEnds } from '@/lib/core/carry';
import { meaningOf, readInventory } from '@/lib/core/inventory';
import {
  encodingSchema,
  type ClusterRequest,
  type Inventory,
  type InventorySource,
} from '@/lib/core/model';
import { db, type Transaction } from '../db/client';
import type { Cluster, InventoryRevision } from '../db/generated/client';
import { unseal } from '../encryption';
import { found } from '../errors';
import { sharedRecent } from '../recent';

export type ClusterRow = Cluster;
export type StoredRevision = InventoryRevision;

export async function loadCluster(id: string, tx: Transaction = db()): Promise<ClusterRow> {
  return found(await tx.cluster.findUnique({ where: { id, erased: false } }), 'cluster');
}

/** Every write to a cluster or its changes takes this lock first, so none can deadlock another. */
export async function lockCluster(tx: Transaction, id: string): Promise<ClusterRow> {
  await tx.$executeRaw`SELECT FROM "Cluster" WHERE id = ${id} FOR NO KEY UPDATE`;
  return loadCluster(id, tx);
}

export async function loadRevision(
  tx: Transaction,
  clusterId: string,
  number: number,
): Promise<StoredRevision> {
  const where = { clusterId_number: { clusterId, number } };
  return found(await tx.inventoryRevision.findUnique({ where }), 'revision');
}

/** By cluster id, in one query. */
export async function revisionsInForce(
  clusters: ClusterRow[],
): Promise<Map<string, StoredRevision>> {
  // Prisma takes far longer to compile one condition for each cluster than Postgres to run them.
  const revisions = await db().$queryRaw<StoredRevision[]>`
    SELECT revision.* FROM "InventoryRevision" revision
    JOIN unnest(${clusters.map(({ id }) => id)}::text[], ${clusters.map(({ revision }) => revision)}::int[])
      AS wanted("clusterId", number) USING ("clusterId", number)`;
  return new Map(revisions.map((revision) => [revision.clusterId, revision]));
}

/** The cluster as it stands to one plan. */
export function basisWith(
  cluster: ClusterRow,
  inForce: StoredRevision,
  plan: PlanEnds,
): ClusterBasis {
  const { tag, treatAs, inventoryPath } = cluster;
  const inventoryState = inventoryStateOf(plan, inForce);
  return { checksum: inForce.checksum, tag, treatAs, inventoryPath, inventoryState };
}

/** What a plan revision stores of the inventories that it starts from and ends in. */
export function meaningsOf(start: Inventory, end: Inventory): Omit<PlanEnds, 'base'> {
  const { values: endMeaning, settings: endSettings } = meaningOf(end);
  return { startMeaning: meaningOf(start).values, endMeaning, endSettings };
}

/** A Prisma selection that gives a plan revision's `PlanEnds`. */
export const PLAN_ENDS = {
  base: true,
  startMeaning: true,
  endMeaning: true,
  endSettings: true,
} as const;

/** A revision's files, for what need not read them as an inventory. */
export async function loadSource(
  { id, hostsFile, ignored }: StoredRevision,
  tx: Transaction = db(),
): Promise<InventorySource> {
  const rows = await tx.inventoryFile.findMany({
    where: { revisionId: id },
    orderBy: { position: 'asc' },
  });
  const files = rows.map(({ path, encoding, content }) => ({
    path,
    text: unseal(content, z.string()),
    encoding: encodingSchema.parse(encoding),
  }));
  return { hostsFile, files, ...(ignored.length > 0 && { ignored }) };
}

// A revision never changes, and a draft is checked against the same one at every pause in typing.
const recent = sharedRecent<Inventory>('inventories', 60_000);
/** In hosts: what an inventory's variables weigh, however few its hosts. */
const BASE_WEIGHT = 200;

export async function loadInventory(
  revision: StoredRevision,
  tx: Transaction = db(),
): Promise<Inventory> {
  const inventory = recent.get(revision.id) ?? readInventory(await loadSource(revision, tx));
  recent.set(revision.id, inventory, BASE_WEIGHT + revision.hostCount);
  return inventory;
}

export async function inventoryInForce(
  cluster: ClusterRow,
  tx: Transaction = db(),
): Promise<Inventory> {
  return loadInventory(await loadRevision(tx, cluster.id, cluster.revision), tx);
}

export function requestFor(
  { tag, treatAs }: { tag: string; treatAs?: string | null },
  inventory: Inventory,
): ClusterRequest {
  return { inventory, tag, treatAs: treatAs ?? undefined };
}

/** The revision in force, for work that needs no evidence. `clusterRequest` adds that. */
export async function inventoryRequest(
  cluster: ClusterRow,
  tx: Transaction = db(),
): Promise<{ request: ClusterRequest; revision: StoredRevision }> {
  const revision = await loadRevision(tx, cluster.id, cluster.revision);
  return { request: requestFor(cluster, await loadInventory(revision, tx)), revision };
}
