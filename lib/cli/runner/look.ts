import {
  judgeCheck,
  lookFor,
  methodOf,
  nextMove,
  takesConfirmation,
  type CheckStep,
  type Look,
  type NextMove,
  type Sighting,
} from '@/lib/core/carry';
import type { CheckResult, Expectation, StepProgress } from '@/lib/core/model';
import { print } from '../output';
import { execute, showOutput } from './execute';
import type { Session } from './session';

type Judge = (expectation: Expectation) => CheckResult['outcome'];

/** A stored plan's etcdctl may lack `env -i`, and refuses a flag that the environment also gives. */
function withCleanEtcdctl(script: string): string {
  return script.replace(/^\/\S*\/etcdctl /, 'env -i $&');
}

async function runCheck(session: Session, check: CheckStep): Promise<Judge> {
  const method = methodOf(session.plan, check);
  if (method.by === 'edit' || method.by === 'person') return () => 'cannot-tell';
  const clean = method.by === 'hosts' && { ...method, script: withCleanEtcdctl(method.script) };
  const outcome = await execute(session, check, clean || method);
  showOutput(session, outcome);
  const run = { exitCode: outcome.exitCode, cut: outcome.cut, command: check.command };
  return (expectation) => judgeCheck(expectation, outcome.output, run).outcome;
}

async function sight(session: Session, { members, nodeGone }: Look): Promise<Sighting> {
  const seen: Sighting = {};
  if (members) {
    const judge = await runCheck(session, members.check);
    seen.members = 'other';
    if (judge(members.before) === 'pass') seen.members = 'before';
    if (judge(members.check.expectation) === 'pass') seen.members = 'after';
  }
  if (nodeGone) {
    const outcome = (await runCheck(session, nodeGone))(nodeGone.expectation);
    if (outcome !== 'cannot-tell') seen.nodeGone = outcome === 'pass';
  }
  return seen;
}

const MEMBERS_SEEN = {
  before: 'etcd’s members are as they were before the step.',
  after: 'etcd’s members are already as the step should leave them.',
  other: 'etcd’s members could not be shown to be as before the step, or as after it.',
};

function describe({ members, nodeGone }: Sighting): string {
  const node = nodeGone ? 'The Node is gone.' : 'The Node is still listed.';
  const parts = [members && MEMBERS_SEEN[members], nodeGone !== undefined && node];
  return parts.filter(Boolean).join(' ') || 'The runner cannot tell what this step did.';
}

async function askPerson(session: Session, target: StepProgress, move: NextMove): Promise<boolean> {
  print([`  The plan says: ${target.step.onFailure}`]);
  const answer =
    move === 'finish-by-hand'
      ? await session.terminal.choose('It must not run again. Finish the rest by hand.', ['done'])
      : await session.terminal.choose('Look at the cluster yourself.', ['repeat', 'done']);
  return answer === 'repeat';
}

/** Whether a step that was tried before may run again. If not, it is settled here. */
export async function mayRepeat(session: Session, target: StepProgress): Promise<boolean> {
  const { step } = target;
  const look = lookFor(session.plan, step);
  if (!look) return true;
  print(['  This step was tried before, so the runner looks before it repeats anything.']);
  const seen = await sight(session, look);
  const move = nextMove(step, look, seen);
  print([`  ${describe(seen)}`]);
  const isForPerson = move === 'ask' || move === 'finish-by-hand';
  const repeats = isForPerson ? await askPerson(session, target, move) : move === 'repeat';

  const decision = `${isForPerson ? 'The operator' : 'The runner'} ${repeats ? 'repeats it' : 'takes it as done'}.`;
  const text = `Looked first. ${describe(seen)} ${decision}`;
  print([`  ${decision}`]);
  if (repeats) session.ledger.record({ type: 'note', step: step.id, text });
  else if (takesConfirmation(target))
    session.ledger.record({ type: 'step-confirmed', step: step.id, note: text });
  else session.ledger.record({ type: 'step-overridden', step: step.id, reason: text });
  return repeats;
}
