import type { Command } from 'commander';
import { newProgram, runCommandLine } from './program';

type Register = (program: Command) => void;

/** Only the command that is asked for is loaded, so that it starts sooner. */
const COMMANDS = new Map<string, () => Promise<Register>>([
  ['inventory', async () => (await import('./commands/inventory')).registerInventory],
  ['vars', async () => (await import('./commands/vars')).registerVars],
  ['collect', async () => (await import('./commands/collect')).registerCollect],
  ['check', async () => (await import('./commands/check')).registerCheck],
  ['plan', async () => (await import('./commands/plan')).registerPlan],
  ['diff', async () => (await import('./commands/diff')).registerDiff],
  ['submit', async () => (await import('./commands/pull-request')).registerSubmit],
  ['approved', async () => (await import('./commands/pull-request')).registerApproved],
  ['judge', async () => (await import('./commands/judge')).registerJudge],
  ['bundle', async () => (await import('./commands/bundle')).registerBundle],
  ['mirror', async () => (await import('./commands/mirror')).registerMirror],
  ['run', async () => (await import('./commands/run')).registerRun],
  ['push', async () => (await import('./commands/push')).registerPush],
]);

/** bin/quorate.js hands these to the server's own bundle. They are here for the help text. */
const SERVER_COMMANDS = {
  serve: 'run the dashboard',
  backup: 'write the dashboard’s database to one encrypted file',
  restore: 'fill a new data folder or an empty database from a backup',
  recover: 'print a one-time link for a locked-out account',
};

export async function main(argv: string[]): Promise<void> {
  const program = newProgram('Plan, check and run node changes on Kubespray clusters.');
  const asked = COMMANDS.get(argv[0] ?? '');
  for (const load of asked ? [asked] : COMMANDS.values()) (await load())(program);
  for (const [name, description] of Object.entries(SERVER_COMMANDS)) {
    program.command(name).description(description);
  }
  return runCommandLine(program, argv);
}
