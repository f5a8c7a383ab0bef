import type { Command } from 'commander';
import { serverOption, tokenFileOption } from '../remote/dashboard';
import { clustersOption } from '../remote/match-clusters';
import { pushEvidence } from '../remote/push-evidence';
import { pushInventory, pushRepository } from '../remote/push-inventory';
import { profileOption } from './cluster-options';

const CLUSTER = ['--cluster <name>', 'the cluster’s name or ID'] as const;
const FORCE = ['--force', 'store files that are older, or that undo a closed change'] as const;

function withDestination(command: Command): Command {
  return command
    .addOption(serverOption().makeOptionMandatory())
    .addOption(tokenFileOption())
    .option('--json', 'print JSON');
}

export function registerPush(program: Command): void {
  const push = program.command('push').description('upload to the dashboard, as from a CI job');
  withDestination(push.command('inventory'))
    .description('store an inventory as the cluster’s next revision, unless no file differs')
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .requiredOption(...CLUSTER)
    .addOption(profileOption())
    .option(...FORCE)
    .action(pushInventory);
  withDestination(push.command('repository'))
    .description('do that for each cluster of this git repository')
    .addOption(clustersOption())
    .addOption(profileOption())
    .option(...FORCE)
    .action(pushRepository);
  withDestination(push.command('evidence'))
    .description('add output of the collect script, etcdctl or kubectl')
    .argument('<files...>', 'the files, or - for standard input')
    .requiredOption(...CLUSTER)
    .action(pushEvidence);
}
