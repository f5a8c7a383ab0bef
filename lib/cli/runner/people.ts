// The steps and moments at which the runner waits for a person.
import { findStep, isSettled, isStopDue, takesConfirmation } from '@/lib/core/carry';
import type { StepProgress } from '@/lib/core/model';
import { print } from '../output';
import type { Session } from './session';
import { placeOf } from './step-text';

const POLL_MS = 500;
const LONGEST_NAME = 200;

export const latest = ({ ledger }: Session, { step }: StepProgress): StepProgress =>
  findStep(ledger.progress, step.id)!;

function needsSecondPerson({ plan, ledger, bundle }: Session, { step }: StepProgress): boolean {
  if (step.id !== plan.pointOfNoReturn) return false;
  const [first] = ledger.recorded;
  if (first?.type === 'started') return first.secondPerson;
  return bundle.manifest.approval?.secondPersonAtPointOfNoReturn ?? false;
}

export async function waitForGo(session: Session, target: StepProgress): Promise<void> {
  const { plan, ledger, link, terminal } = session;
  const { step } = target;
  if (step.id === plan.pointOfNoReturn) print(['  POINT OF NO RETURN: this cannot be undone.']);
  if (step.hold) print([`  HOLD. Go on only if: ${step.hold}`]);
  const isAnswered = (): boolean =>
    !latest(session, target).awaitsGo || isStopDue(ledger.progress) || link?.refusal !== undefined;

  if (!needsSecondPerson(session, target)) {
    if (await terminal.choose('May this step run?', ['go'], isAnswered))
      ledger.record({ type: 'go', step: step.id });
  } else if (link) {
    print([`  Waiting for a second person to say go at ${link.pageUrl}`]);
    while (!isAnswered()) await session.interruption.pause(POLL_MS);
  } else {
    await terminal.choose('Policy asks a second person to answer. May this step run?', ['go']);
    const name = await terminal.ask('The second person’s name, for the record:');
    ledger.record({ type: 'go', step: step.id, by: name!.slice(0, LONGEST_NAME) });
  }
}

/** A manual step, or a command that the runner cannot run for the `reason` given. */
export async function leaveToPerson(
  session: Session,
  target: StepProgress,
  reason: string | undefined,
): Promise<void> {
  const { ledger, terminal, link } = session;
  const { step } = target;
  if ('command' in step)
    print([
      `  The runner leaves this to you. ${reason ?? ''} Run it ${placeOf(step)}:`,
      step.command,
    ]);
  else print([`  ${step.why}`]);
  print([`  Expected: ${step.expected}`]);
  ledger.record({ type: 'step-started', step: step.id });
  const isAnswered = (): boolean =>
    isSettled(latest(session, target)) || link?.refusal !== undefined;
  if (!(await terminal.choose('Is it done?', ['done'], isAnswered))) return;
  if (takesConfirmation(latest(session, target))) {
    ledger.record({ type: 'step-confirmed', step: step.id });
  } else {
    const words = `The operator ran it by hand, and no output was judged. ${reason ?? ''}`;
    ledger.record({ type: 'step-overridden', step: step.id, reason: words.trim() });
  }
}

export async function readByPerson(session: Session, target: StepProgress): Promise<void> {
  const { step, verdict } = target;
  print([`  ${verdict?.result.summary}`, `  Expected: ${step.expected}`]);
  const answer = await session.terminal.choose('Is the output as expected?', ['yes', 'no']);
  session.ledger.record(
    answer === 'yes'
      ? { type: 'step-confirmed', step: step.id }
      : { type: 'step-failed', step: step.id, reason: 'The operator found the output wrong.' },
  );
}
