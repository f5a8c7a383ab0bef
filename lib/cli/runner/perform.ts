import { maySettle, methodOf } from '@/lib/core/bundle/methods';
import { judgeStep } from '@/lib/core/evidence/judge';
import { onlyCountIsKnown } from '@/lib/core/evidence/judge/etcd-checks';
import type { Step } from '@/lib/core/model/plan';
import type { StepProgress } from '@/lib/core/model/run';
import { retryOffer } from '@/lib/core/run';
import { print } from '../output';
import { editInventory } from './edit-step';
import { execute, showOutput } from './execute';
import type { Runnable } from './invocations';
import { latest, leaveToPerson, readByPerson } from './people';
import type { Outcome } from './programs';
import type { Session } from './session';
import { commandLines } from './step-text';

const RECHECK_MS = 5_000;
const PLAYBOOK_TAIL = 200_000;

async function untilSettled(session: Session, step: Step, method: Runnable): Promise<Outcome> {
  const deadline = Date.now() + (maySettle(step) ? session.options.checkWait * 1000 : 0);
  for (let said = ''; ; await session.interruption.pause(RECHECK_MS)) {
    const ran = await execute(session, step, method);
    if (Date.now() >= deadline) return ran;
    const result = judgeStep(step, ran.output, ran.exitCode);
    const { outcome, summary } = result;
    if (outcome === 'pass' || onlyCountIsKnown(result)) return ran;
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
  const { step } = latest(session, target);
  const method = methodOf(plan, step) as Runnable;
  if (only) print([`  Narrowed to ${only.join(', ')}. ${offer!.why}`]);
  print(commandLines(session, step, method));

  const ran = await untilSettled(session, step, method);
  const output = step.kind === 'check' ? ran.output : ran.output.slice(-PLAYBOOK_TAIL);
  ledger.record({ type: 'step-finished', step: step.id, output, exitCode: ran.exitCode });
  const judged = latest(session, target);
  if (step.kind === 'check' && judged.state !== 'passed') showOutput(ran);
  if (judged.state !== 'to-confirm') return;
  if (ran.exitCode !== 0) print([`  Its exit status was ${ran.exitCode}.`]);
  await readByPerson(session, judged);
}

/** One attempt at a step. The ledger holds the verdict afterwards. */
export async function perform(session: Session, target: StepProgress): Promise<void> {
  const { step } = target;
  const method = methodOf(session.plan, step);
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
