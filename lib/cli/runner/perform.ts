import { judgeFinish, maySettle, methodOf, MOST_KEPT, retryOffer } from '@/lib/core/carry';
import type { StepProgress, StepVerdict } from '@/lib/core/model';
import { print } from '../output';
import { bringOutput } from './at-console';
import { editInventory } from './edit-step';
import { execute, showOutput } from './execute';
import type { Runnable } from './invocations';
import { latest, leaveToPerson, readByPerson } from './people';
import type { Outcome } from './programs';
import type { Session } from './session';
import { commandLines } from './step-text';

const RECHECK_MS = 5_000;
const PLAYBOOK_TAIL = 200_000;

/** A verdict quotes the output that it is about. */
function masked({ masking }: Session, verdict: StepVerdict): StepVerdict {
  const { summary, differences } = verdict.result;
  const result = {
    ...verdict.result,
    summary: masking.text(summary),
    differences: differences.map(({ subject, expected, found }) => ({
      subject: masking.text(subject),
      expected,
      found: masking.text(found),
    })),
  };
  return { ...verdict, result };
}

async function untilSettled(
  session: Session,
  target: StepProgress,
  method: Runnable,
): Promise<{ ran: Outcome; verdict: StepVerdict }> {
  const { waitMinutes } = target.step;
  const seconds = waitMinutes === undefined ? session.options.checkWait : waitMinutes * 60;
  const deadline = Date.now() + (maySettle(target.step) ? seconds * 1000 : 0);
  for (let said = ''; ; await session.interruption.pause(RECHECK_MS)) {
    const ran = await execute(session, target.step, method);
    const verdict = masked(session, judgeFinish(session.plan, target, ran));
    const isSettled = verdict.state === 'passed' || verdict.state === 'to-confirm';
    if (isSettled || Date.now() >= deadline) return { ran, verdict };
    const { summary } = verdict.result;
    if (summary !== said) print([`  Not yet, so the check is repeated: ${(said = summary)}`]);
  }
}

async function runCommand(session: Session, target: StepProgress): Promise<void> {
  const { plan, ledger, link } = session;
  const offer = retryOffer(plan, ledger.progress);
  const only = offer?.step === target.step.id ? offer.only : undefined;
  ledger.record({ type: 'step-started', step: target.step.id, only });
  link?.sendSoon();
  // Only now is it narrowed to the hosts of a retry.
  const attempt = latest(session, target);
  const { step } = attempt;
  const method = methodOf(plan, step) as Runnable;
  if (only) print([`  Narrowed to ${only.join(', ')}. ${offer!.why}`]);
  print(commandLines(session, step, method));

  const { ran, verdict } = await untilSettled(session, attempt, method);
  await finish(session, attempt, ran, verdict);
}

async function runAtConsole(session: Session, target: StepProgress, script: string): Promise<void> {
  const step = target.step.id;
  session.ledger.record({ type: 'step-started', step });
  session.link?.sendSoon();
  const brought = await bringOutput(session, target, script);
  if (!brought) return void session.ledger.record({ type: 'step-confirmed', step });
  await finish(
    session,
    target,
    brought,
    masked(session, judgeFinish(session.plan, target, brought)),
  );
}

async function finish(
  session: Session,
  target: StepProgress,
  ran: Pick<Outcome, 'output'> & Partial<Outcome>,
  verdict: StepVerdict,
): Promise<void> {
  const { ledger } = session;
  const { step } = target;
  const whole = session.masking.text(ran.output);
  const output = whole.slice(step.kind === 'check' ? -MOST_KEPT : -PLAYBOOK_TAIL);
  const cut = ran.cut || output.length < whole.length || undefined;
  ledger.record({
    type: 'step-finished',
    step: step.id,
    output,
    exitCode: ran.exitCode,
    cut,
    verdict,
  });
  const judged = latest(session, target);
  if (step.kind === 'check' && judged.state !== 'passed') showOutput(session, ran);
  if (judged.state !== 'to-confirm') return;
  await readByPerson(session, judged);
}

/** One attempt at a step. The ledger holds the verdict afterwards. */
export async function perform(session: Session, target: StepProgress): Promise<void> {
  const { step } = target;
  const method = methodOf(session.plan, step);
  if (method.by === 'person' && method.atConsole && 'command' in step)
    return runAtConsole(session, target, step.command);
  if (method.by === 'person') return leaveToPerson(session, target, method.reason);
  if (method.by === 'edit') {
    print(commandLines(session, step, method));
    return editInventory(session, target);
  }
  if (method.by === 'playbook' && method.confirms) {
    print(commandLines(session, step, method));
    await session.terminal.choose('Kubespray asks whether to wipe these hosts.', ['yes']);
  }
  return runCommand(session, target);
}
