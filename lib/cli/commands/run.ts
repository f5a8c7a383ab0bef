import type { Command } from 'commander';
import { withRunOptions } from '../runner/options';
import { run } from '../runner/run';

export function registerRun(program: Command): void {
  withRunOptions(program.command('run'))
    .description('carry a plan out from this Ansible controller, or resume it')
    .action(run);
}
