import { Option, type Command } from 'commander';
import { changeSummarySchema } from '@/lib/contract/changes';
import { approvalOf } from '@/lib/contract/repository';
import { InputError } from '@/lib/core/model';
import { EXIT } from '../output';
import { serverOption, tokenFileOption } from '../remote/dashboard';
import { clustersOption } from '../remote/match-clusters';
import {
  printStandings,
  sendPullRequest,
  standingOf,
  type ClusterStanding,
  type PullRequestOptions,
} from '../remote/pull-request';
import { RemoteChange } from '../remote/remote-change';
import { profileOption } from './cluster-options';

function withPullRequest(command: Command, isMandatory: boolean): Command {
  const needed = [
    new Option('--base <ref>', 'the branch or commit to be merged into, such as origin/main'),
    new Option('--pull-request <url>', 'its address, which ties later pushes to the same change'),
    serverOption(),
  ];
  for (const option of needed) command.addOption(option.makeOptionMandatory(isMandatory));
  return command
    .addOption(clustersOption())
    .addOption(profileOption())
    .addOption(tokenFileOption())
    .option('--json', 'print JSON');
}

export function registerSubmit(program: Command): void {
  withPullRequest(program.command('submit'), true)
    .description('submit a pull request to the dashboard, or update its change')
    .option('--title <text>', 'the change’s title (default: what it does)')
    .action(async (options: PullRequestOptions) => {
      printStandings(await sendPullRequest('pull-requests', options), options);
    });
}

async function standingsOf(
  url: string | undefined,
  options: PullRequestOptions,
): Promise<ClusterStanding[]> {
  if (url === undefined) {
    if (options.base && options.pullRequest && options.server)
      return sendPullRequest('pull-request-checks', options);
    throw new InputError({
      cause: 'give a change’s address, or --base, --pull-request and --server',
    });
  }
  const { dashboard, path } = new RemoteChange(url, options);
  const change = await dashboard.ask('GET', path, changeSummarySchema);
  return [standingOf(dashboard, change.cluster.name, approvalOf(change))];
}

export function registerApproved(program: Command): void {
  withPullRequest(program.command('approved'), false)
    .description('exit 0 only if a change, or all that a pull request changes, is approved')
    .argument('[change-url]', 'a change’s address, in place of a pull request')
    .action(async (url: string | undefined, options: PullRequestOptions) => {
      const standings = await standingsOf(url, options);
      printStandings(standings, options);
      if (standings.some(({ approved }) => !approved)) process.exitCode ||= EXIT.stopped;
    });
}
