import {
  beforeOwed,
  currentStep,
  isSettled,
  isStopDue,
  methodOf,
  retryOffer,
  stepLabel,
  unprovenChecks,
} from '@/lib/core/carry';
import type { StepProgress } from '@/lib/core/model';
import { print } from '../output';
import { Stop } from '../stop';
import { mayRepeat } from './look';
import { latest, waitForGo } from './people';
import { perform } from './perform';
import type { Session } from './session';
import { heading } from './step-text';

/** A step that the runner began is of unknown outcome until its end is written down. */
export function noteInterruption({ ledger, plan }: Session): void {
  const target = currentStep(ledger.progress);
  if (target?.state !== 'running' || methodOf(plan, target.step).by === 'person') return;
  ledger.record({ type: 'step-interrupted', step: target.step.id });
}

/** Just before anything runs: a question or a look may have taken hours. */
async function clearToRun(session: Session): Promise<void> {
  session.interruption.check();
  await session.link?.confirm(session.interruption);
  const fault = session.inventory.fault(session.ledger.progress);
  if (fault) throw new Stop(fault);
}

function failure({ plan, ledger }: Session, target: StepProgress): Stop {
  const { step, number, verdict, state } = target;
  const differences = verdict?.result.differences.slice(1) ?? [];
  const offer = retryOffer(plan, ledger.progress);
  const ways = [
    'The same command tries it again.',
    offer && offer.step !== step.id && 'Add --retry to run the step that it checks again.',
    step.wave && '--abandon --reason TEXT ends the run here.',
    step.kind !== 'inventory' && `--override ${number} --reason TEXT goes past it.`,
  ];
  const verb = state === 'failed' ? 'failed' : 'proved nothing';
  return new Stop(`${stepLabel(target)} ${verb}: ${step.title}`, [
    verdict?.result.summary ?? '',
    ...differences.map(
      ({ subject, expected, found }) => `${subject}: expected ${expected}, found ${found}.`,
    ),
    `The plan says: ${step.onFailure}`,
    ways.filter(Boolean).join(' '),
  ]);
}

/** False where the step was settled without being run. */
async function prepare(session: Session, target: StepProgress): Promise<boolean> {
  const { step } = target;
  if (step.optional) {
    print([`  ${step.why}`]);
    if ((await session.terminal.choose('This step is optional.', ['run', 'skip'])) === 'skip') {
      session.ledger.record({ type: 'step-skipped', step: step.id });
      return false;
    }
  }
  if (target.awaitsGo) await waitForGo(session, target);
  return target.attempts === 0 || mayRepeat(session, target);
}

export async function takeStep(session: Session, target: StepProgress): Promise<void> {
  const { plan, ledger } = session;
  print(['', heading(plan, target)]);
  await clearToRun(session);
  if (isStopDue(ledger.progress) || !(await prepare(session, target))) return;
  await clearToRun(session);
  // Somebody may have dealt with it in the dashboard meanwhile.
  const now = latest(session, target);
  if (
    isStopDue(ledger.progress) ||
    now.awaitsGo ||
    now.attempts !== target.attempts ||
    now.state !== target.state
  )
    return;

  await perform(session, now);
  const after = latest(session, target);
  if (isSettled(after)) {
    const summary = after.verdict?.result.summary ?? '';
    print([`  ${after.state === 'passed' ? 'PASS' : 'DONE'} ${summary}`.trimEnd()]);
  } else if (after.step.optional) {
    ledger.record({ type: 'step-skipped', step: after.step.id });
    print([`  It failed. ${after.step.onFailure}`]);
  } else if (after.state !== 'running') {
    throw failure(session, after);
  }
}

/** Runs every unfinished step up to any stop that is asked for, then the post-checks that an earlier sitting went past. */
export async function drive(session: Session, justOverridden: string | undefined): Promise<void> {
  const { ledger } = session;
  const before = beforeOwed(ledger.progress);
  if (before) await takeStep(session, before);
  for (let next; (next = currentStep(ledger.progress));) {
    if (isStopDue(ledger.progress)) return;
    await takeStep(session, next);
  }
  for (const check of unprovenChecks(ledger.progress)) {
    if (check.state === 'overridden' && check.step.id !== justOverridden)
      await takeStep(session, check);
  }
}
