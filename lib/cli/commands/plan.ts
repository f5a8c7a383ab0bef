import type { Command } from 'commander';
import { buildPlan } from '@/lib/core/plan';
import { ChangeFile } from '../change-file';
import { loadEvidence } from '../evidence-files';
import { exitCodeOf, print, printJson, printWarnings } from '../output';
import { planLines } from '../plan-text';
import { loadInventory } from '../read-files';
import { withClusterOptions, type ClusterOptions } from './cluster-options';

interface Options extends ClusterOptions {
  change: string;
  out?: string;
  inventoryPath?: string;
}

async function run(path: string, options: Options): Promise<void> {
  const { inventory, hostsPath, warnings } = loadInventory(path);
  printWarnings(warnings);
  const file = new ChangeFile(options.change);
  const change = file.read();
  const cluster = { inventory, tag: options.kubespray, treatAs: options.treatAs };
  const request = {
    ...cluster,
    ...(await loadEvidence(options, cluster)),
    change,
    inventoryPath: options.inventoryPath ?? hostsPath,
    stepInventories: file.readStepInventories(change),
  };
  const result = file.locating(() => buildPlan(request));

  if (options.out !== undefined) {
    const { writePlanFolder } = await import('../plan-folder');
    printWarnings(writePlanFolder(options.out, result, hostsPath, inventory.source));
  }
  if (options.json) printJson(result.plan);
  else print(planLines(result.plan));
  process.exitCode = exitCodeOf(result.plan.verdict);
}

export function registerPlan(program: Command): void {
  withClusterOptions(program.command('plan'))
    .description('plan a change, or check a procedure of your own')
    .requiredOption('--change <file>', 'the change, as YAML or JSON')
    .option('--out <folder>', 'write plan.json, the runbooks and final-inventory/ there')
    .option(
      '--inventory-path <path>',
      'the hosts file as seen from the root of the Kubespray checkout (default: as given)',
    )
    .action(run);
}
