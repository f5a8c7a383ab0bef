import type { User } from '@/lib/contract/accounts';
import type { EtcdStay, InventoryRevision, RevisionDetail } from '@/lib/contract/clusters';
import type { Page, PageQuery } from '@/lib/contract/common';
import { compareInventories, type Audience } from '@/lib/core/inventory';
import { PERSON } from '../audit';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { found, revisionNumber } from '../errors';
import { belowNumber, toPage } from '../paging';
import { audienceOf } from '../permissions';
import { inWorker } from '../worker/jobs';
import { loadCluster, loadInventory, loadRevision } from './inventories';

const WITH = { createdBy: PERSON, change: { select: { id: true, number: true, title: true } } };

function present(
  row: Prisma.InventoryRevisionGetPayload<{ include: typeof WITH }>,
): InventoryRevision {
  const { number, checksum, hostsFile, hostCount, commit, change, createdBy, createdAt } = row;
  return {
    number,
    checksum,
    hostsFile,
    hostCount,
    commit,
    change,
    createdBy,
    createdAt: createdAt.toISOString(),
  };
}

export async function listRevisions(
  clusterId: string,
  query: PageQuery,
): Promise<Page<InventoryRevision>> {
  await loadCluster(clusterId);
  const rows = await db().inventoryRevision.findMany({
    where: { clusterId, number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    include: WITH,
  });
  return toPage(rows, query, (row) => row.number, present);
}

async function readRevision(
  clusterId: string,
  number: number,
  audience: Audience,
): Promise<RevisionDetail> {
  const where = { clusterId_number: { clusterId, number } };
  const row = found(await db().inventoryRevision.findUnique({ where, include: WITH }), 'revision');
  const inventory = await loadInventory(row);
  const before =
    number > 1 ? await loadInventory(await loadRevision(db(), clusterId, number - 1)) : null;
  return {
    ...present(row),
    files: inventory.source.files.map(({ path }) => path),
    comparison: before && compareInventories(before, inventory, audience),
  };
}

const revisionInWorker = inWorker('revision', readRevision);

export async function getRevision(
  user: User,
  clusterId: string,
  revision: string | number,
): Promise<RevisionDetail> {
  const number = revisionNumber(String(revision));
  return revisionInWorker(clusterId, number, audienceOf(user, clusterId));
}

/** Present members first, then those that left, latest first. */
export async function etcdHistory(clusterId: string): Promise<EtcdStay[]> {
  await loadCluster(clusterId);
  const rows = await db().etcdMember.findMany({
    where: { clusterId },
    orderBy: [{ leftAt: { sort: 'desc', nulls: 'first' } }, { joinedAt: 'asc' }, { host: 'asc' }],
    include: { joinedIn: true, leftIn: true },
  });
  return rows.map(({ host, joinedAt, joinedIn, leftAt, leftIn }) => ({
    host,
    joined: { revision: joinedIn.number, at: joinedAt.toISOString() },
    left: leftIn && leftAt && { revision: leftIn.number, at: leftAt.toISOString() },
  }));
}
