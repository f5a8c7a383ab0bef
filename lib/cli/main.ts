import { registerBundle } from './commands/bundle';
import { registerCheck } from './commands/check';
import { registerCollect } from './commands/collect';
import { registerInventory } from './commands/inventory';
import { registerJudge } from './commands/judge';
import { registerPlan } from './commands/plan';
import { registerPush } from './commands/push';
import { registerRun } from './commands/run';
import { registerVars } from './commands/vars';
import { newProgram, runCommandLine } from './program';

const COMMANDS = [
  registerInventory,
  registerVars,
  registerCollect,
  registerCheck,
  registerPlan,
  registerJudge,
  registerBundle,
  registerRun,
  registerPush,
];

/** bin/quorate.js hands these to the server's own bundle. They are here for the help text. */
const SERVER_COMMANDS = {
  serve: 'run the dashboard',
  backup: 'write the dashboard’s database to one encrypted file',
  restore: 'fill a new data folder or an empty database from a backup',
  recover: 'print a one-time link for a locked-out account',
};

export function main(argv: string[]): Promise<void> {
  const program = newProgram('Plan, check and run node changes on Kubespray clusters.');
  for (const register of COMMANDS) register(program);
  for (const [name, description] of Object.entries(SERVER_COMMANDS)) {
    program.command(name).description(description);
  }
  return runCommandLine(program, argv);
}
