import { describeProblem, InputError } from '@/lib/core/model';
import { EXIT, warn } from '../output';
import { Refused } from './dashboard';

/** One cluster's trouble does not hold up the others. It is reported, and sets the exit status. */
export async function orReported<Result>(
  hostsFile: string,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) {
      warn(error.problems.map((problem) => `error: ${describeProblem(problem)}`));
      process.exitCode = EXIT.unusableInput;
    } else if (error instanceof Refused) {
      warn([`${hostsFile}: ${error.message}`, ...error.details.map((detail) => `  - ${detail}`)]);
      process.exitCode ||= EXIT.stopped;
    } else throw error;
    return undefined;
  }
}
