import { inspect } from 'node:util';
import { StartupError } from '../errors';
import { withoutSecrets } from '../log';

/** What an operator can fix is said plainly and exits 2. Anything else is Quorate's own fault. */
export async function reportingFailure(work: () => Promise<unknown>): Promise<void> {
  try {
    await work();
  } catch (error) {
    const known = error instanceof StartupError;
    process.stderr.write(`${withoutSecrets(known ? error.message : inspect(error))}\n`);
    process.exit(known ? 2 : 1);
  }
}
