import type { Person } from '@/lib/contract/common';
import { inventoryChecksum } from '@/lib/core/inventory';
import type { Inventory } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import type { Transaction } from '../db/client';
import { seal } from '../encryption';
import { dropOutlivedEvidence } from '../evidence/outlived';
import { recordStatus } from '../evidence/status';
import { loadObservations } from '../evidence/store';
import { inventoryRequest, requestFor, type ClusterRow } from './inventories';

/** One statement a group: Prisma takes seconds over the rows of a large inventory. */
async function storeGroups(
  tx: Transaction,
  revisionId: string,
  inventory: Inventory,
): Promise<void> {
  for (const [group, hosts] of inventory.members) {
    await tx.$executeRaw`
      INSERT INTO "GroupMembership" ("revisionId", "groupName", "position", "hostName")
      SELECT ${revisionId}, ${group}, place - 1, name
      FROM unnest(${hosts}::text[]) WITH ORDINALITY AS member(name, place)`;
  }
}

/** A host that left and is listed again was rebuilt, and is a new member under its old name. */
async function moveEtcdMembers(
  tx: Transaction,
  revision: { id: string; clusterId: string },
  members: string[],
  leaving: string[],
): Promise<void> {
  const { id, clusterId } = revision;
  await tx.etcdMember.updateMany({
    where: {
      clusterId,
      leftAt: null,
      OR: [{ host: { notIn: members } }, { host: { in: leaving } }],
    },
    data: { leftAt: new Date(), leftRevisionId: id },
  });
  await tx.etcdMember.createMany({
    data: members.map((host) => ({ clusterId, host, joinedRevisionId: id })),
    // Those that stay are already there.
    skipDuplicates: true,
  });
}

/** Makes `inventory` the one in force, and returns its number. The caller holds the cluster's lock. */
export async function recordRevision(
  tx: Transaction,
  user: Person,
  cluster: ClusterRow,
  inventory: Inventory,
  change?: { id: string; leaving: string[]; notMembers?: string[] },
): Promise<number> {
  const after = requestFor(cluster, inventory);
  if (change) {
    const before = (await inventoryRequest(cluster, tx)).request;
    await dropOutlivedEvidence(tx, cluster.id, { before, after, leaving: change.leaving });
  }
  const evidence = (await loadObservations(tx, cluster.id)).map(({ observation }) => observation);
  const report = checkCluster({ ...after, evidence });
  const { source } = inventory;
  const revision = await tx.inventoryRevision.create({
    data: {
      clusterId: cluster.id,
      number: cluster.revision + 1,
      hostsFile: source.hostsFile,
      checksum: inventoryChecksum(source),
      hostCount: inventory.hosts.size,
      changeId: change?.id,
      createdById: user.id,
    },
  });
  const revisionId = revision.id;

  await tx.inventoryFile.createMany({
    data: source.files.map(({ path, encoding, text }, position) => ({
      revisionId,
      position,
      path,
      encoding,
      content: seal(text),
    })),
  });
  const reports = new Map(report.hosts.map((host) => [host.name, host]));
  await tx.host.createMany({
    data: [...inventory.hosts.keys()].map((name, position) => {
      const { roles = [], address } = reports.get(name) ?? {};
      return { revisionId, name, position, roles, address };
    }),
  });
  await storeGroups(tx, revisionId, inventory);
  const members = report.topology.etcd.filter((host) => !change?.notMembers?.includes(host));
  await moveEtcdMembers(tx, revision, members, change?.leaving ?? []);
  await recordStatus(tx, cluster.id, report);
  await tx.cluster.update({ where: { id: cluster.id }, data: { revision: revision.number } });
  return revision.number;
}
