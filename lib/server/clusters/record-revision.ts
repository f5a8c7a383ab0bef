import type { Person } from '@/lib/contract/common';
import { inventoryChecksum, meaningOf } from '@/lib/core/inventory';
import type { ClusterReport, Inventory } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import type { Transaction } from '../db/client';
import { seal } from '../encryption';
import { dropOutlivedEvidence } from '../evidence/outlived';
import { recordStatus } from '../evidence/status';
import { loadObservations } from '../evidence/store';
import { reportProgress } from '../worker/channel';
import { requestFor, type ClusterRow } from './inventories';

/** One statement: Prisma takes seconds over the rows of a large inventory. */
async function storeHosts(
  tx: Transaction,
  revisionId: string,
  inventory: Inventory,
  report: ClusterReport,
): Promise<void> {
  const reports = new Map(report.hosts.map((host) => [host.name, host]));
  const names = [...inventory.hosts.keys()];
  const roles = names.map((name) => reports.get(name)?.roles.join() ?? '');
  const addresses = names.map((name) => reports.get(name)?.address ?? '');
  await tx.$executeRaw`
    INSERT INTO "Host" ("revisionId", "name", "position", "roles", "address")
    SELECT ${revisionId}, name, place - 1, string_to_array(roles, ','), nullif(address, '')
    FROM unnest(${names}::text[], ${roles}::text[], ${addresses}::text[])
      WITH ORDINALITY AS host(name, roles, address, place)`;
}

async function storeGroups(
  tx: Transaction,
  revisionId: string,
  inventory: Inventory,
): Promise<void> {
  // A plan that this connection made while the table was small reads every host for each member.
  await tx.$executeRaw`DISCARD PLANS`;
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

/** The closed change whose end state a revision is. */
export interface Outcome {
  id: string;
  /** What the cluster was before it. */
  before: Inventory;
  leaving: string[];
  notMembers?: string[];
}

export async function lastOutcomeOf(tx: Transaction, clusterId: string): Promise<number | null> {
  const where = { clusterId, changeId: { not: null } };
  return (await tx.inventoryRevision.aggregate({ where, _max: { number: true } }))._max.number;
}

/** Makes `inventory` the one in force, and returns its number. The caller holds the cluster's lock. */
export async function recordRevision(
  tx: Transaction,
  user: Person,
  cluster: ClusterRow,
  inventory: Inventory,
  { change, commit }: { change?: Outcome; commit?: string } = {},
): Promise<number> {
  const hosts = `${inventory.hosts.size.toLocaleString('en')} hosts`;
  reportProgress(`Checking ${hosts}`);
  const after = requestFor(cluster, inventory);
  if (change) {
    const before = requestFor(cluster, change.before);
    await dropOutlivedEvidence(tx, cluster.id, { before, after, leaving: change.leaving });
  }
  const evidence = (await loadObservations(tx, cluster.id)).map(({ observation }) => observation);
  const report = checkCluster({ ...after, evidence });
  reportProgress(`Storing ${hosts}`);
  const { source } = inventory;
  const { values: meaning, settings } = meaningOf(inventory);
  const number = cluster.revision + 1;
  const revision = await tx.inventoryRevision.create({
    data: {
      clusterId: cluster.id,
      number,
      hostsFile: source.hostsFile,
      ignored: source.ignored,
      checksum: inventoryChecksum(source),
      hostCount: inventory.hosts.size,
      meaning,
      settings,
      lastOutcome: change ? number : await lastOutcomeOf(tx, cluster.id),
      commit,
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
  await storeHosts(tx, revisionId, inventory, report);
  await storeGroups(tx, revisionId, inventory);
  const members = report.topology.etcd.filter((host) => !change?.notMembers?.includes(host));
  await moveEtcdMembers(tx, revision, members, change?.leaving ?? []);
  await recordStatus(tx, cluster.id, report);
  await tx.cluster.update({ where: { id: cluster.id }, data: { revision: revision.number } });
  return revision.number;
}
