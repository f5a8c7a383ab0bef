import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError, reasonSchema } from '@/lib/core/model';
import { publicKeyOption } from '../bundle/verify';
import { wholeNumber } from '../commands/cluster-options';
import { tokenFileOption } from '../remote/dashboard';
import { withConnectionOptions, type ConnectionOptions } from './connection';

export interface RunOptions extends ConnectionOptions {
  kubesprayDir: string;
  inventory: string;
  dryRun?: boolean;
  checkWait: number;
  allowModifiedKubespray?: boolean;
  publicKey?: string;
  allowUnapproved?: boolean;
  outsideWindow?: string;
  tokenFile?: string;
  serverWait: number;
  takeOver?: boolean;
  includeSecrets?: boolean;
  stopAfterWave?: number;
  abandon?: boolean;
  retry?: boolean;
  override?: string;
  defer?: string[];
  reason?: string;
}

function reason(text: string): string {
  const parsed = reasonSchema.safeParse(text);
  if (!parsed.success) throw new InvalidArgumentError('It needs a reason, in words.');
  return parsed.data;
}

export function withRunOptions(command: Command): Command {
  command
    .argument('<bundle-or-url>', 'a bundle, or the address of a change in the dashboard')
    .requiredOption(
      '--kubespray-dir <folder>',
      'the Kubespray checkout, or with a profile the folder that commands are run in',
    )
    .requiredOption('--inventory <hosts-file>', 'this controller’s hosts file, which gets edited')
    .option('--dry-run', 'pass the same gates, print what would run, and change nothing')
    .option('--check-wait <seconds>', 'repeat a check this long after a change', wholeNumber, 300)
    .option('--allow-modified-kubespray', 'accept playbooks and roles that differ from the tag')
    .option('--stop-after-wave <number>', 'leave the later waves to a follow-up', wholeNumber)
    .addOption(publicKeyOption())
    .optionsGroup('With a bundle:')
    .option('--allow-unapproved', 'run a draft, or a bundle whose signature is unchecked')
    .option('--outside-window <reason>', 'start outside the plan’s window', reason)
    .optionsGroup('With the dashboard:')
    .addOption(tokenFileOption())
    .option('--server-wait <seconds>', 'wait this long for a lost connection', wholeNumber, 300)
    .option('--take-over', 'take the run from another runner that has gone silent')
    .option('--include-secrets', 'also fetch any new secret that the plan writes')
    .optionsGroup('After a failure:')
    .option('--retry', 'run the step before the failed check again')
    .addOption(
      new Option('--override <step>', 'go past the failed step').conflicts(['retry', 'defer']),
    )
    .addOption(
      new Option('--defer <hosts>', 'go on without these new workers, separated by commas')
        .argParser((hosts) => hosts.split(',').map((host) => host.trim()))
        .conflicts('retry'),
    )
    .addOption(
      new Option(
        '--abandon',
        'run the command that goes after the wave, and end the run',
      ).conflicts(['retry', 'override', 'defer', 'stopAfterWave', 'dryRun']),
    )
    .option('--reason <text>', 'why, for the record; the last three need it', reason);
  return withConnectionOptions(command);
}

const ONLY_OFFLINE = { allowUnapproved: '--allow-unapproved', outsideWindow: '--outside-window' };
const ONLY_ONLINE = { takeOver: '--take-over', includeSecrets: '--include-secrets' };

/** An option that would be ignored is refused, so that nobody counts on it. */
export function checkOptions(options: RunOptions, isOnline: boolean): void {
  const misplaced = Object.entries(isOnline ? ONLY_OFFLINE : ONLY_ONLINE).find(
    ([name]) => name in options,
  );
  if (misplaced) {
    const other = isOnline ? 'a bundle; the dashboard’s own gate decides here' : 'the dashboard';
    throw new InputError({ cause: `${misplaced[1]} is for a run from ${other}.` });
  }
  if (options.stopAfterWave === 0) throw new InputError({ cause: 'Waves are counted from 1.' });
  const needsReason =
    options.override !== undefined || options.defer !== undefined || options.abandon === true;
  if (needsReason !== (options.reason !== undefined)) {
    throw new InputError({
      cause: '--reason goes with --override, --defer or --abandon, and each needs it.',
    });
  }
}
