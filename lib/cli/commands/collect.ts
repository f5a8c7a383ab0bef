import type { Command } from 'commander';
import { collectScript } from '@/lib/core/evidence';
import { print, printWarnings } from '../output';
import { loadInventory } from '../read-files';
import { withInventoryOptions, type ClusterOptions } from './cluster-options';

function run(path: string, { kubespray, treatAs, profile }: ClusterOptions): void {
  const { inventory, warnings } = loadInventory(path, profile);
  printWarnings(warnings);
  print([collectScript({ inventory, tag: kubespray, treatAs }).trimEnd()]);
}

export function registerCollect(program: Command): void {
  withInventoryOptions(program.command('collect'))
    .description('print a read-only script that gathers evidence on a cluster host')
    .action(run);
}
