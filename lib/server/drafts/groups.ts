import type { Cluster } from '@/lib/contract/clusters';
import { db } from '../db/client';

/** The groups that hold a host in the revision in force, for pickers. */
export async function listGroupNames({ id, revision }: Cluster): Promise<string[]> {
  const rows = await db().groupMembership.findMany({
    where: { host: { revision: { clusterId: id, number: revision } }, position: 0 },
    orderBy: { groupName: 'asc' },
    select: { groupName: true },
  });
  return rows.map(({ groupName }) => groupName);
}
