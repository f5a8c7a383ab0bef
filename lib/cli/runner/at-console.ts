// With no SSH, a person runs a step at the host's console and brings back what it printed.
import { readJournal, takesConfirmation } from '@/lib/core/carry';
import { describeProblem, InputError, type StepProgress } from '@/lib/core/model';
import { readText } from '../mirror/folder';
import { print } from '../output';
import { latest } from './people';
import type { Session } from './session';
import { indented, placeOf } from './step-text';

export interface Brought {
  output: string;
  /** A journal has one, and a paste has none. */
  exitCode?: number;
}

/** A file is either the output, or the journal that node.sh wrote. */
function readBrought({ plan }: Session, { step }: StepProgress, file: string): Brought {
  const text = readText(file);
  if (!text.startsWith('{"journal"')) return { output: text };
  const { header, reports } = readJournal(text);
  if (header.digest !== plan.digest)
    throw new InputError({ file, cause: 'this is the journal of another plan' });
  const last = reports.findLast((report) => 'step' in report && report.step === step.id);
  if (last?.type === 'step-finished') return { output: last.output, exitCode: last.exitCode };
  throw new InputError({ file, cause: 'this journal does not hold the end of this step' });
}

/** Undefined where the person's word settles the step. */
export async function bringOutput(
  session: Session,
  target: StepProgress,
  script: string,
): Promise<Brought | undefined> {
  const { terminal } = session;
  const { step } = target;
  print([`  At the console, ${placeOf(step)}:`, ...indented(script)]);
  print([`  Expected: ${step.expected}`]);
  const byWord = takesConfirmation(latest(session, target)) ? (['done'] as const) : [];
  for (;;) {
    const answer = await terminal.choose('How is its result given?', ['paste', 'file', ...byWord]);
    if (answer === 'done') return undefined;
    if (answer === 'paste') return { output: await terminal.paste() };
    try {
      return readBrought(session, target, (await terminal.ask('The output’s or journal’s file:'))!);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      print(error.problems.map((problem) => `  ${describeProblem(problem)}`));
    }
  }
}
