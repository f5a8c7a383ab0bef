import { Command, CommanderError } from 'commander';
import { describeProblem, InputError } from '@/lib/core/model';
import { version } from '@/package.json';
import { EXIT, warn } from './output';
import { Stop } from './stop';

// A reader such as `head` may close the pipe early, and a terminal may hang up. Neither is our fault.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

export function newProgram(description: string): Command {
  return new Command('quorate')
    .description(description)
    .version(version)
    .showHelpAfterError('(add --help to see the options)')
    .exitOverride();
}

function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.unusableInput;
  if (error instanceof InputError) {
    warn(error.problems.map((problem) => `error: ${describeProblem(problem)}`));
    return EXIT.unusableInput;
  }
  if (error instanceof Stop) {
    warn([error.message, ...error.details.map((detail) => `  - ${detail}`)]);
    return EXIT.stopped;
  }
  // Node would exit 1, which a pipeline would take for a verdict.
  console.error('Quorate failed. Please report this:', error);
  return EXIT.ownFault;
}

export async function runCommandLine(program: Command, argv: string[]): Promise<void> {
  try {
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    process.exitCode = report(error);
  }
}
