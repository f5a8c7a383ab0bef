import { isSettled, methodOf, rewindText } from '@/lib/core/carry';
import { counted, type StepProgress } from '@/lib/core/model';
import { print } from '../output';
import type { Session } from './session';
import { commandLines, heading } from './step-text';

function stepLines(session: Session, target: StepProgress): string[] {
  const { plan } = session;
  const { step } = target;
  const method = methodOf(plan, step);
  const remarks = [
    step.id === plan.pointOfNoReturn && 'POINT OF NO RETURN.',
    target.awaitsGo && `Waits for a go. ${step.hold ?? ''}`,
    step.optional && 'Optional.',
    method.by === 'person' && `A person does this. ${method.reason ?? ''}`,
  ];
  return [
    '',
    heading(plan, target),
    ...remarks.flatMap((remark) => (remark ? `  ${remark.trim()}` : [])),
    ...commandLines(session, step, method),
  ];
}

export function printDryRun(session: Session): void {
  const left = session.ledger.progress.steps.filter((one) => !isSettled(one));
  const rewind = session.inventory.rewindFor(session.ledger.progress);
  print([
    ...(rewind ? [rewindText(rewind)] : []),
    ...left.flatMap((target) => stepLines(session, target)),
    '',
    `Dry run: every gate passed, and nothing was changed. ${counted(left.length, 'step')} would run, from ${session.checkout}.`,
  ]);
}
