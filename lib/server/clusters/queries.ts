import { basename } from 'node:path/posix';
import type { Cluster, Report } from '@/lib/contract/clusters';
import { checkCluster } from '@/lib/core';
import type { CheckRequest } from '@/lib/core/model/request';
import { db } from '../db/client';
import { sharedRecent } from '../recent';
import { loadCluster, type ClusterRow } from './inventories';
import { clusterRequest } from './request';

export function presentCluster({
  id,
  name,
  tag,
  treatAs,
  inventoryPath,
  revision,
}: ClusterRow): Cluster {
  return { id, name, tag, treatAs, inventoryPath, revision };
}

export async function getCluster(id: string): Promise<Cluster> {
  return presentCluster(await loadCluster(id));
}

export function reportOf(request: CheckRequest): Report {
  return { ...checkCluster(request), warnings: [...request.inventory.warnings] };
}

/** Weighed in hosts. */
const recent = sharedRecent<Report>('reports', 30_000);
const BASE_WEIGHT = 100;

export async function getReport(clusterId: string): Promise<Report> {
  const cluster = await loadCluster(clusterId);
  const { inventoryPath } = cluster;
  const { request, revision, key } = await clusterRequest(cluster);
  const known = recent.get(key);
  if (known) return known;

  const report = reportOf({ ...request, inventoryPath });
  if (basename(inventoryPath) !== revision.hostsFile) {
    report.warnings.push({
      cause: `Diffs and downloads call the hosts file \`${revision.hostsFile}\`, but commands read \`${inventoryPath}\`. If that is the same file, correct the path under Settings, or import it under its own name.`,
    });
  }
  recent.set(key, report, BASE_WEIGHT + report.live.machines.length);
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
