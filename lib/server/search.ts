import type { User } from '@/lib/contract/accounts';
import type { ClusterName } from '@/lib/contract/common';
import type { SearchResult } from '@/lib/contract/search';
import { IN_FLEET } from './clusters/in-fleet';
import { db } from './db/client';
import { canAuthor, clusterFilter, type Permission } from './permissions';

const MOST = 6;
const NAME = { id: true, name: true } as const;

/** Prisma hands `contains` to LIKE as it is. */
function containing(word: string): { contains: string; mode: 'insensitive' } {
  return { contains: word.replace(/[\\%_]/g, '\\$&'), mode: 'insensitive' };
}

/** A change has to match every word; a cluster only one, as the others may name a page of it. */
export async function search(user: User, text: string): Promise<SearchResult> {
  const words = text.split(/\s+/).slice(0, 8);
  const visible = clusterFilter(user);
  const number = Number(/^(?:[a-z]*-|#)?(\d{1,9})$/i.exec(text)?.[1] ?? 0);

  const clustersNamed = (parts: string[]): Promise<ClusterName[]> =>
    db().cluster.findMany({
      where: { id: visible, ...IN_FLEET, OR: parts.map((part) => ({ name: containing(part) })) },
      orderBy: { name: 'asc' },
      take: MOST,
      select: NAME,
    });
  const everyWord = words.map((word) => ({
    OR: [{ title: containing(word) }, { cluster: { name: containing(word) } }],
  }));
  const changesWhere = (where: object): Promise<SearchResult['changes']> =>
    db().change.findMany({
      where: { ...where, clusterId: visible },
      orderBy: { number: 'desc' },
      take: MOST,
      select: { id: true, number: true, title: true, cluster: { select: NAME } },
    });

  const [whole, partly, numbered, titled] = await Promise.all([
    clustersNamed([text]),
    clustersNamed(words),
    changesWhere({ number }),
    changesWhere({ number: { not: number }, AND: everyWord }),
  ]);
  const clusters = whole.length > 0 ? whole : partly;
  return {
    clusters: clusters.map((cluster) => ({ ...cluster, canAuthor: canAuthor(user, cluster.id) })),
    changes: [...numbered, ...titled],
  };
}

/** For pickers. */
export function clusterNames(user: User, allowed?: Permission): Promise<ClusterName[]> {
  return db().cluster.findMany({
    where: { id: clusterFilter(user, allowed), ...IN_FLEET },
    orderBy: { name: 'asc' },
    select: NAME,
  });
}
