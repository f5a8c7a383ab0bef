import { type Command, Option } from 'commander';
import { inventoryListing } from '@/lib/core/inventory';
import { describeProblem } from '@/lib/core/model';
import { describeHostVariables, describeInventory, printable } from '../inventory-text';
import { loadInventory } from '../read-files';

interface Options {
  json?: boolean;
  mask?: boolean;
  host?: string;
}

function run(path: string, { json, mask, host }: Options): void {
  const { inventory, hostsPath, warnings } = loadInventory(path);
  for (const warning of warnings) {
    process.stderr.write(`warning: ${printable(describeProblem(warning))}\n`);
  }
  if (json) {
    process.stdout.write(`${JSON.stringify(inventoryListing(inventory, { mask }), null, 2)}\n`);
    return;
  }
  const lines =
    host === undefined
      ? describeInventory(inventory, hostsPath)
      : describeHostVariables(inventory, host);
  process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

export function registerInventory(program: Command): void {
  program
    .command('inventory')
    .description('show the hosts, groups and variables of an inventory as Ansible reads them')
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .addOption(
      new Option('--host <name>', "show one host's variables, secrets masked").conflicts('json'),
    )
    .option('--json', 'print groups and variables as ansible-inventory has them, secrets masked')
    .addOption(new Option('--mask').default(true).hideHelp())
    .option('--no-mask', 'show the secrets in --json')
    .action(run);
}
