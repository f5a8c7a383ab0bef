import { basename } from 'node:path/posix';
import type { Cluster, ClusterSummary, Report } from '@/lib/contract/clusters';
import type { Page, PageQuery } from '@/lib/contract/common';
import { checkCluster } from '@/lib/core';
import { failuresTolerated } from '@/lib/core/cluster/quorum';
import type { ClusterRequest } from '@/lib/core/model/request';
import { OPEN } from '../changes/queries';
import { db } from '../db/client';
import { afterText, toPage } from '../paging';
import { clusterRequest, loadCluster, revisionsInForce, type ClusterRow } from './inventories';

function present({ id, name, tag, treatAs, inventoryPath, revision }: ClusterRow): Cluster {
  return { id, name, tag, treatAs, inventoryPath, revision };
}

export async function getCluster(id: string): Promise<Cluster> {
  return present(await loadCluster(id));
}

export async function listClusters(query: PageQuery): Promise<Page<ClusterSummary>> {
  const rows = await db().cluster.findMany({
    where: { name: afterText(query) },
    orderBy: { name: 'asc' },
    take: query.limit + 1,
    include: {
      _count: { select: { etcdMembers: { where: { leftAt: null } }, changes: { where: OPEN } } },
    },
  });
  const revisions = await revisionsInForce(rows);
  return toPage(
    rows,
    query,
    (row) => row.name,
    (row) => ({
      ...present(row),
      hostCount: revisions.get(row.id)?.hostCount ?? 0,
      etcdMembers: row._count.etcdMembers,
      tolerated: failuresTolerated(row._count.etcdMembers),
      openChanges: row._count.changes,
    }),
  );
}

export function reportOf(request: ClusterRequest): Report {
  return { ...checkCluster(request), warnings: [...request.inventory.warnings] };
}

export async function getReport(clusterId: string): Promise<Report> {
  const cluster = await loadCluster(clusterId);
  const { request, revision } = await clusterRequest(cluster);
  const report = reportOf(request);
  if (basename(cluster.inventoryPath) !== revision.hostsFile) {
    report.warnings.push({
      cause: `Diffs and downloads call the hosts file \`${revision.hostsFile}\`, but commands read \`${cluster.inventoryPath}\`. If that is the same file, correct the path under Settings, or import it under its own name.`,
    });
  }
  return report;
}

/** The hosts of the revision in force, in inventory order, for pickers. */
export async function listHostNames(
  cluster: Cluster,
): Promise<{ name: string; roles: string[] }[]> {
  return db().host.findMany({
    where: { revision: { clusterId: cluster.id, number: cluster.revision } },
    orderBy: { position: 'asc' },
    select: { name: true, roles: true },
  });
}
