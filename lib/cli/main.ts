import { Command, CommanderError } from 'commander';
import { describeProblem, InputError } from '@/lib/core/model/problem';
import { version } from '@/package.json';
import { registerCheck } from './commands/check';
import { registerCollect } from './commands/collect';
import { registerInventory } from './commands/inventory';
import { registerJudge } from './commands/judge';
import { registerPlan } from './commands/plan';
import { registerVars } from './commands/vars';
import { EXIT, warn } from './output';

// A reader such as `head` may close the pipe early; that is no fault of ours.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

function buildProgram(): Command {
  const program = new Command('quorate')
    .description('Plan and check node changes on Kubespray clusters.')
    .version(version)
    .showHelpAfterError('(add --help to see the options)')
    .exitOverride();
  for (const register of [
    registerInventory,
    registerVars,
    registerCollect,
    registerCheck,
    registerPlan,
    registerJudge,
  ]) {
    register(program);
  }
  // bin/quorate.js hands `serve` to its own bundle; this entry is for the help text.
  program.command('serve').description('run the dashboard (see quorate serve --help)');
  return program;
}

export async function main(argv: string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.ok : EXIT.unusableInput;
    } else if (error instanceof InputError) {
      warn(error.problems.map((problem) => `error: ${describeProblem(problem)}`));
      process.exitCode = EXIT.unusableInput;
    } else {
      // Node would exit 1, which a pipeline would take for a verdict.
      console.error('Quorate failed. Please report this:', error);
      process.exitCode = EXIT.ownFault;
    }
  }
}
