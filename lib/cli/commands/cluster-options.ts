import { InvalidArgumentError, Option, type Command } from 'commander';
import { DEFAULT_MAX_EVIDENCE_AGE_MINUTES, type Inventory, type Judgement } from '@/lib/core/model';
import type { EvidenceOptions } from '../evidence-files';
import { FAIL_LEVELS, type FailLevel } from '../output';

export interface ClusterOptions extends EvidenceOptions {
  kubespray: string;
  treatAs?: string;
  profile?: string;
  acknowledged?: string;
  failOn: FailLevel;
  json?: boolean;
}

export const profileOption = (): Option =>
  new Option(
    '--profile <file>',
    'how the team runs Kubespray (default: quorate.yml beside the hosts file)',
  );

export const failOnOption = (): Option =>
  new Option('--fail-on <severity>', 'exit 1 for a finding of this severity or a higher one')
    .choices(FAIL_LEVELS)
    .default('block');

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function withInventoryOptions(command: Command): Command {
  return command
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .requiredOption('--kubespray <tag>', 'the exact Kubespray tag, such as v2.30.0')
    .option('--treat-as <tag>', 'a known tag whose facts stand in for a fork or an unknown tag')
    .addOption(profileOption());
}

/** What every command that judges a cluster is told about it. */
export function withClusterOptions(command: Command): Command {
  return withInventoryOptions(command)
    .option(
      '--evidence <file>',
      'output of etcdctl, kubectl or the collect script; may be repeated',
      (file: string, earlier: string[] = []) => [...earlier, file],
    )
    .option(
      '--max-evidence-age <minutes>',
      `older evidence is stale (default: ${DEFAULT_MAX_EVIDENCE_AGE_MINUTES})`,
      wholeNumber,
    )
    .option(
      '--acknowledged <url>',
      'a cluster in the dashboard, whose standing acknowledgements count',
    )
    .addOption(failOnOption())
    .option('--json', 'print JSON');
}

/** For reading and the exit status. JSON and written files keep the plan that the digest is of. */
export async function asAcknowledged<Judged extends Judgement>(
  judged: Judged,
  { acknowledged }: ClusterOptions,
  start: Inventory,
  end = start,
): Promise<Judged> {
  if (acknowledged === undefined) return judged;
  const { withStanding } = await import('../remote/standing');
  return withStanding(judged, acknowledged, start, end);
}
