// The commands for whoever runs the server. They find the database as `quorate serve` does.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { checkSettings } from '../launcher/environment';
import { reportingFailure } from '../launcher/failure';
import { dataDirOption } from '../launcher/options';
import { backupCommand } from './backup';
import { recoverCommand } from './recover';
import { restoreCommand } from './restore';

function buildProgram(): Command {
  const program = new Command('quorate')
    .showHelpAfterError('(add --help to see the options)')
    .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
    .hook('preAction', checkSettings);
  const command = (usage: string, description: string): Command =>
    program
      .command(usage)
      .description(description)
      .addOption(dataDirOption().argParser((folder) => resolve(folder)));

  command(
    'backup <file>',
    'Write the whole database to one encrypted file. Quorate can keep running.',
  )
    .option('--passphrase-file <file>', "put the server's secret in the backup, locked with this")
    .action(backupCommand);

  command(
    'restore <file>',
    'Fill a new data folder, or the empty database at DATABASE_URL, from a backup.',
  )
    .option('--secret-file <file>', 'the secret of the server that made the backup')
    .option('--passphrase-file <file>', 'the passphrase that the backup was made with')
    .action(restoreCommand);

  command(
    'recover [email]',
    'Print a one-time link that sets a new password, and reactivate the account.',
  )
    .option('--admin', 'also make the account an admin of all clusters', false)
    .action(recoverCommand);
  return program;
}

export function main(argv: string[]): Promise<void> {
  return reportingFailure(() => buildProgram().parseAsync(argv, { from: 'user' }));
}
