import type { User } from '@/lib/contract/accounts';
import type { Freeze, NewFreeze } from '@/lib/contract/calendar';
import type { Page, PageQuery } from '@/lib/contract/common';
import type { Period } from '@/lib/core/carry';
import { InputError } from '@/lib/core/model';
import { PERSON, audit } from '../audit';
import { lockCluster } from '../clusters/inventories';
import { db, takeTurns } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { resolveWindow } from '../drafts/window';
import { found } from '../errors';
import { belowNumber, toPage } from '../paging';
import { canSetFleetPolicy, canSetPolicy, clusterFilter } from '../permissions';

const WITH = { cluster: { select: { id: true, name: true } }, createdBy: PERSON } as const;
const MOST_FREEZES = 500;

export type Clusters = string | { in: string[] } | undefined;

function present(row: Prisma.FreezeGetPayload<{ include: typeof WITH }>): Freeze {
  const { id, cluster, reason, timeZone, createdBy } = row;
  const [start, end] = [row.start.toISOString(), row.end.toISOString()];
  return { id, cluster, reason, start, end, timeZone, by: createdBy };
}

function covering(clusterId: Clusters): Prisma.FreezeWhereInput {
  return clusterId ? { OR: [{ clusterId }, { clusterId: null }] } : {};
}

/** Those in force, or else those that were lifted. */
export async function freezesDuring(
  clusters: Clusters,
  { start, end }: Period,
  { lifted = false } = {},
): Promise<Freeze[]> {
  const rows = await db().freeze.findMany({
    where: {
      ...covering(clusters),
      liftedAt: lifted ? { not: null } : null,
      start: { lt: new Date(end) },
      end: { gt: new Date(start) },
    },
    orderBy: { start: 'asc' },
    take: MOST_FREEZES,
    include: WITH,
  });
  return rows.map(present);
}

/** Those in force or still to come. */
export async function listFreezes(
  user: User,
  query: PageQuery,
  clusterId?: string,
): Promise<Page<Freeze>> {
  const rows = await db().freeze.findMany({
    where: {
      ...covering(clusterId ?? clusterFilter(user)),
      liftedAt: null,
      end: { gt: new Date() },
      number: belowNumber(query),
    },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    include: WITH,
  });
  return toPage(rows, query, ({ number }) => number, present);
}

/** The ids of those that are not over, and that the user may lift. */
export function liftableBy(user: User, freezes: Freeze[]): string[] {
  return freezes
    .filter(({ end }) => Date.parse(end) > Date.now())
    .filter(({ cluster }) => (cluster ? canSetPolicy(user, cluster.id) : canSetFleetPolicy(user)))
    .map(({ id }) => id);
}

/** Without a cluster it covers all of them, and those added later. */
export function createFreeze(user: User, typed: NewFreeze, clusterId?: string): Promise<Freeze> {
  const { start, end, timeZone } = resolveWindow(typed)!;
  const { reason } = typed;
  if (Date.parse(end) <= Date.now()) {
    throw new InputError({ cause: 'This freeze would be over already. Check its dates.' });
  }
  return db().$transaction(async (tx) => {
    if (clusterId) await lockCluster(tx, clusterId);
    const period = { start: new Date(start), end: new Date(end), timeZone };
    // A request may come twice, and lifting one of two twins would leave the other in force.
    await takeTurns(tx, 'new freeze');
    const twin = await tx.freeze.findFirst({
      where: { clusterId: clusterId ?? null, reason, ...period, liftedAt: null },
      include: WITH,
    });
    if (twin) return present(twin);
    const row = await tx.freeze.create({
      data: { clusterId, reason, ...period, createdById: user.id },
      include: WITH,
    });
    await audit(tx, user, 'freeze.created', { clusterId }, { id: row.id, reason, start, end });
    return present(row);
  });
}

export function liftFreeze(user: User, id: string, clusterId?: string): Promise<void> {
  return db().$transaction(async (tx) => {
    if (clusterId) await lockCluster(tx, clusterId);
    const [lifted] = await tx.freeze.updateManyAndReturn({
      where: { id, clusterId: clusterId ?? null, liftedAt: null },
      data: { liftedAt: new Date() },
    });
    const { reason } = found(lifted, 'freeze');
    await audit(tx, user, 'freeze.lifted', { clusterId }, { id, reason });
  });
}
