import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_MAX_EVIDENCE_AGE_MINUTES } from '@/lib/core/model';
import type { EvidenceOptions } from '../evidence-files';

export interface ClusterOptions extends EvidenceOptions {
  kubespray: string;
  treatAs?: string;
  json?: boolean;
}

export function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function withInventoryOptions(command: Command): Command {
  return command
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .requiredOption('--kubespray <tag>', 'the exact Kubespray tag, such as v2.30.0')
    .option('--treat-as <tag>', 'a known tag whose facts stand in for a fork or an unknown tag');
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
    .option('--json', 'print JSON');
}
