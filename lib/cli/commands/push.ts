import { Option, type Command } from 'commander';
import { tokenFileOption } from '../remote/dashboard';
import { pushEvidence, pushInventory } from '../remote/push';

function withDestination(command: Command): Command {
  const server = new Option('--server <url>', 'the dashboard’s address').env('QUORATE_URL');
  return command
    .addOption(server.makeOptionMandatory())
    .requiredOption('--cluster <name>', 'the cluster’s name or ID')
    .addOption(tokenFileOption())
    .option('--json', 'print JSON');
}

export function registerPush(program: Command): void {
  const push = program.command('push').description('upload to the dashboard, as from a CI job');
  withDestination(push.command('inventory'))
    .description('store an inventory as the cluster’s next revision, unless no file differs')
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .action(pushInventory);
  withDestination(push.command('evidence'))
    .description('add output of the collect script, etcdctl or kubectl')
    .argument('<files...>', 'the files, or - for standard input')
    .action(pushEvidence);
}
