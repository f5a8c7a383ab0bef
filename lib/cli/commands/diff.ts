import type { Command } from 'commander';
import type { ClusterReview } from '@/lib/core/carry';
import { describeProblem } from '@/lib/core/model';
import { EXIT, exitCodeOf, print, printJson, warn, type FailLevel } from '../output';
import { planLines } from '../plan-text';
import type { DiffOptions } from '../repository/comparison';
import { formatOption, type Format } from '../repository/format';
import { printForPullRequest } from '../repository/report';
import { reviewClusters } from '../repository/review-clusters';
import { failOnOption, profileOption } from './cluster-options';

interface Options extends DiffOptions {
  format: Format;
  failOn: FailLevel;
  json?: boolean;
}

function reviewLines({ name, plan, problems, remarks }: ClusterReview): string[] {
  const unread = problems.length > 0 ? ['No plan can be made.'] : [];
  return [`== ${name}`, ...unread, ...remarks, ...(plan ? planLines(plan) : []), ''];
}

async function run(options: Options): Promise<void> {
  const reviews = await reviewClusters(options);
  const format = options.json ? 'json' : options.format;
  if (format === 'json')
    printJson({
      clusters: reviews.map(({ name, plan, problems, remarks }) => ({
        hostsFile: name,
        plan,
        problems,
        remarks,
      })),
    });
  else if (format !== 'text') printForPullRequest(format, reviews);
  else if (reviews.length > 0) print(reviews.flatMap(reviewLines));
  else print([`No cluster’s inventory differs from ${options.base}.`]);

  const problems = reviews.flatMap((review) => review.problems);
  warn(problems.map((problem) => `error: ${describeProblem(problem)}`));
  const verdicts = reviews.map(({ plan }) => (plan ? exitCodeOf(plan, options.failOn) : EXIT.ok));
  process.exitCode = problems.length > 0 ? EXIT.unusableInput : Math.max(EXIT.ok, ...verdicts);
}

export function registerDiff(program: Command): void {
  program
    .command('diff')
    .description('plan each cluster of this git repository that a branch has changed')
    .requiredOption('--base <ref>', 'the branch or commit to be merged into, such as origin/main')
    .option(
      '--kubespray <tag>',
      'the tag of every cluster (default: the one that the repository names)',
    )
    .option('--treat-as <tag>', 'a known tag whose facts stand in for a fork or an unknown tag')
    .addOption(profileOption())
    .addOption(formatOption())
    .addOption(failOnOption())
    .option('--json', 'print JSON')
    .action(run);
}
