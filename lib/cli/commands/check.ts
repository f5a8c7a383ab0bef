import type { Command } from 'commander';
import { foldHosts } from '@/lib/core/inventory';
import { counted, ROLE_GROUP, ROLES, type ClusterReport } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import { hostListText } from '@/lib/core/render';
import { loadEvidence } from '../evidence-files';
import { liveLines } from '../evidence-text';
import { exitCodeOf, print, printJson, printWarnings } from '../output';
import { judgementLines } from '../plan-text';
import { loadInventory } from '../read-files';
import { asAcknowledged, withClusterOptions, type ClusterOptions } from './cluster-options';

function reportLines(report: ClusterReport): string[] {
  const { topology, etcd } = report;
  const roles = ROLES.filter((role) => role !== 'calico-rr' || topology[role].length > 0);
  return [
    ...roles.map(
      (role) => `${ROLE_GROUP[role].padEnd(20)}${hostListText(foldHosts(topology[role]))}`,
    ),
    ...(report.live.evidence.length > 0
      ? liveLines(report)
      : [
          '',
          `etcd has ${counted(etcd.members.length, 'member')}. Quorum needs ${etcd.quorum}, so it tolerates ${counted(etcd.tolerated, 'failure')} if all are healthy.`,
        ]),
    ...judgementLines(report),
  ];
}

async function run(path: string, options: ClusterOptions): Promise<void> {
  const { kubespray: tag, treatAs, json } = options;
  const { inventory, hostsPath, warnings } = loadInventory(path, options.profile);
  printWarnings(warnings);
  const report = checkCluster({
    ...(await loadEvidence(options, { inventory, tag, treatAs })),
    inventory,
    tag,
    treatAs,
    inventoryPath: inventory.profile?.inventoryPath ?? hostsPath,
  });
  const shown = await asAcknowledged(report, options, inventory);
  if (json) printJson(report);
  else print(reportLines(shown));
  process.exitCode = exitCodeOf(shown, options.failOn);
}

export function registerCheck(program: Command): void {
  withClusterOptions(program.command('check'))
    .description(
      'check an inventory against a Kubespray release, and against evidence from the cluster',
    )
    .action(run);
}
