import { relative } from 'node:path';
import type { Command } from 'commander';
import { isOutside } from '@/lib/core/inventory';
import {
  InputError,
  type Inventory,
  type Plan,
  type PlanResult,
  type Problem,
} from '@/lib/core/model';
import { buildPlan, buildPlanTo } from '@/lib/core/plan';
import { ChangeFile } from '../change-file';
import { loadEvidence } from '../evidence-files';
import { exitCodeOf, print, printJson, printWarnings } from '../output';
import { planLines } from '../plan-text';
import { loadInventory, type LoadedInventory } from '../read-files';
import { formatOption, type Format } from '../repository/format';
import { asAcknowledged, withClusterOptions, type ClusterOptions } from './cluster-options';

interface Options extends ClusterOptions {
  change?: string;
  to?: string;
  out?: string;
  inventoryPath?: string;
  format: Format;
}

async function build(
  start: LoadedInventory,
  end: LoadedInventory | undefined,
  options: Options,
): Promise<PlanResult> {
  const { inventory, hostsPath } = start;
  const file = options.change === undefined ? undefined : new ChangeFile(options.change);
  const change = file?.read({ hasTarget: end !== undefined });
  const cluster = { inventory, tag: options.kubespray, treatAs: options.treatAs };
  const request = {
    ...cluster,
    ...(await loadEvidence(options, cluster)),
    inventoryPath: options.inventoryPath ?? inventory.profile?.inventoryPath ?? hostsPath,
    stepInventories: change && file?.readStepInventories(change),
  };
  const work = (): PlanResult =>
    end
      ? buildPlanTo({ ...request, change, target: end.inventory })
      : buildPlan({ ...request, change: change! });
  return file ? file.locating(work) : work();
}

async function report(
  plan: Plan,
  start: LoadedInventory,
  end: LoadedInventory,
  format: Exclude<Format, 'json'>,
): Promise<void> {
  if (format === 'text') return print(planLines(plan));
  const { printForPullRequest } = await import('../repository/report');
  const name = relative('.', end.hostsPath);
  const pathOf = (file: string): string =>
    file === start.inventory.source.hostsFile ? name : relative('.', end.pathOf(file));
  printForPullRequest(format, [{ name, plan, problems: [], remarks: [], pathOf }]);
}

/** The patch applies in the hosts file's folder, so it cannot reach these. */
function editedElsewhere({ inventory, pathOf }: LoadedInventory, { source }: Inventory): Problem[] {
  const cause = 'the plan edits this file too, and change.patch and final-inventory/ leave it out';
  const texts = new Map(inventory.source.files.map(({ path, text }) => [path, text]));
  return source.files
    .filter(({ path, text }) => isOutside(path) && texts.get(path) !== text)
    .map(({ path }) => ({ file: pathOf(path), cause }));
}

async function run(path: string, options: Options): Promise<void> {
  if (options.change === undefined && options.to === undefined)
    throw new InputError({ cause: 'give --change <file>, or --to <hosts-file>' });
  const start = loadInventory(path, options.profile);
  const end = options.to === undefined ? undefined : loadInventory(options.to, options.profile);
  printWarnings((end ?? start).warnings);
  const result = await build(start, end, options);

  if (options.out !== undefined) {
    const { writePlanFolder } = await import('../plan-folder');
    printWarnings(
      writePlanFolder(options.out, result, (end ?? start).hostsPath, start.inventory.source),
    );
    printWarnings(editedElsewhere(start, result.finalInventory));
  }
  const shown = await asAcknowledged(result.plan, options, start.inventory, result.finalInventory);
  if (options.json || options.format === 'json') printJson(result.plan);
  else await report(shown, start, end ?? start, options.format);
  process.exitCode = exitCodeOf(shown, options.failOn);
}

export function registerPlan(program: Command): void {
  withClusterOptions(program.command('plan'))
    .description('plan a change, or check a procedure of your own')
    .option('--change <file>', 'the change, as YAML or JSON')
    .option('--to <hosts-file>', 'plan the way to this changed inventory')
    .addOption(formatOption())
    .option(
      '--out <folder>',
      'write plan.json, the runbooks, change.patch and final-inventory/ there',
    )
    .option(
      '--inventory-path <path>',
      'the hosts file as seen from the folder that commands are run in (default: as given)',
    )
    .action(run);
}
