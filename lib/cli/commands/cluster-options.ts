import type { Command } from 'commander';

export interface ClusterOptions {
  kubespray: string;
  treatAs?: string;
  json?: boolean;
}

/** What every command that judges a cluster is told about it. */
export function withClusterOptions(command: Command): Command {
  return command
    .argument('<hosts-file>', 'a hosts file, or a folder or archive with one inventory')
    .requiredOption('--kubespray <tag>', 'the exact Kubespray tag, such as v2.30.0')
    .option('--treat-as <tag>', 'a known tag whose facts stand in for a fork or an unknown tag')
    .option('--json', 'print JSON');
}
