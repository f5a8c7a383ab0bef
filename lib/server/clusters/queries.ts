import { basename } from 'node:path/posix';
import type { Cluster, Report } from '@/lib/contract/clusters';
import { MASK, secretsOf, withoutMisplacedValue, type Audience } from '@/lib/core/inventory';
import type { CheckRequest } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import { db } from '../db/client';
import { sharedRecent } from '../recent';
import { inWorker } from '../worker/jobs';
import { loadCluster, type ClusterRow } from './inventories';
import { clusterRequest } from './request';

export function presentCluster(row: ClusterRow): Cluster {
  const { id, name, tag, treatAs, inventoryPath, revision, version } = row;
  const archivedAt = row.removedAt?.toISOString() ?? null;
  return { id, name, tag, treatAs, inventoryPath, revision, version, archivedAt };
}

export async function getCluster(id: string): Promise<Cluster> {
  return presentCluster(await loadCluster(id));
}

export function reportOf(request: CheckRequest): Report {
  const secrets = secretsOf(request.inventory);
  const warnings = request.inventory.warnings.map((one) => ({
    ...one,
    cause: secrets.mask(one.cause),
  }));
  return { ...checkCluster(request), warnings };
}

/** A fix may carry a whole hosts file, which is not for viewers. */
function forViewers(report: Report): Report {
  const drift = report.live.drift.map((one) => {
    if (!one.change?.steps?.some((step) => 'hosts' in step)) return one;
    const steps = one.change.steps.map((step) =>
      'hosts' in step ? { ...step, hosts: MASK } : step,
    );
    return { ...one, change: { ...one.change, steps } };
  });
  return { ...report, live: { ...report.live, drift } };
}

/** Weighed in hosts. */
const recent = sharedRecent<Report>('reports', 30_000);
const BASE_WEIGHT = 100;

const reportInWorker = inWorker('report', wholeReport);

export async function getReport(clusterId: string, audience: Audience = 'viewer'): Promise<Report> {
  const report = await reportInWorker(clusterId);
  return audience === 'owner' ? report : forViewers(report);
}

async function wholeReport(clusterId: string): Promise<Report> {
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
  const hosts = await db().host.findMany({
    where: { revision: { clusterId: cluster.id, number: cluster.revision } },
    orderBy: { position: 'asc' },
    select: { name: true, roles: true },
  });
  // Earlier releases stored a misplaced variable whole.
  return hosts.map(({ name, roles }) => ({ name: withoutMisplacedValue(name), roles }));
}
