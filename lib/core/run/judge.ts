import { judgeCheck } from '../evidence/judge';
import { onlyCountIsKnown } from '../evidence/judge/etcd-checks';
import { cannotTell, CheckOutput, fail, pass, quoted } from '../evidence/judge/output';
import { judgeRecap } from '../evidence/judge/recap';
import { isErrorLine } from '../evidence/read/faults';
import type { CheckResult } from '../model/expectation';
import type { Plan, Step } from '../model/plan';
import type { ReportOf, StepProgress, StepVerdict } from '../model/run';
import { listed } from '../text/words';
import { hostOutcomes, recapRows } from './host-outcomes';
import { limitOf } from './narrow';
import { batchOf } from './retry';
import { REMOVAL, runsPlaybook, touchedHosts } from './steps';

type Finish = Pick<ReportOf<'step-finished'>, 'output' | 'exitCode' | 'checksum'>;

const STATE = { pass: 'passed', fail: 'failed', 'cannot-tell': 'unclear' } as const;

const verdictOf = (result: CheckResult): StepVerdict => ({ state: STATE[result.outcome], result });

function exitFailure(exitCode: number): StepVerdict {
  const found = String(exitCode);
  return verdictOf(fail([{ subject: 'The command', expected: 'exit status 0', found }]));
}

function judgeCheckStep(step: Extract<Step, { kind: 'check' }>, finish: Finish): StepVerdict {
  const { output, exitCode } = finish;
  const result = judgeCheck(step.expectation, output, { exitCode, command: step.command });
  const isForPerson = step.expectation.type === 'read-by-person' || onlyCountIsKnown(result);
  return isForPerson ? { state: 'to-confirm', result } : verdictOf(result);
}

function judgePlaybook(plan: Plan, target: StepProgress, finish: Finish): StepVerdict {
  const { step } = target;
  const { output, exitCode } = finish;
  const [hosts, batch] = [touchedHosts(step), batchOf(plan, target)];
  const result = judgeRecap(output, { exitCode, hosts });
  if (result.outcome === 'fail')
    return { state: 'failed', result, hosts: hostOutcomes(output, hosts, batch) };
  if (result.outcome !== 'pass') return exitCode ? exitFailure(exitCode) : verdictOf(result);

  const allowed = new Set([
    ...hosts,
    ...(limitOf(step) ?? []),
    ...(target.only ? plan.hosts.joining : []),
  ]);
  const strangers = recapRows(output).filter(({ host }) => !allowed.has(host));
  if (batch.length > 0 && strangers.length > 0) {
    const names = listed(strangers.map(({ host }) => host));
    return verdictOf(
      cannotTell(
        `The recap lists ${names}, which the limit leaves out. This is another step’s output, or the command ran without its limit.`,
      ),
    );
  }
  if (!runsPlaybook(step, REMOVAL)) return verdictOf(result);
  const caution = 'That does not prove the removal: the checks that follow do.';
  return { state: 'done', result: cannotTell(`${result.summary} ${caution}`) };
}

function judgeCommand(step: Step, { output, exitCode }: Finish): StepVerdict {
  if (exitCode) return exitFailure(exitCode);
  if (exitCode === 0 && step.kind !== 'manual')
    return { state: 'done', result: cannotTell('It ended with exit status 0.') };
  // A drain prints errors that it then gets past, so only the last line counts.
  const last = new CheckOutput(output, {}).lines.at(-1);
  if (last !== undefined && isErrorLine(last))
    return verdictOf(fail([{ subject: 'The command', expected: 'no error', found: quoted(last) }]));
  return { state: 'to-confirm', result: cannotTell(`Expected: ${step.expected}`) };
}

function judgeEdit(
  step: Extract<Step, { kind: 'inventory' }>,
  finish: Finish,
  hostsFileDigest: string | undefined,
): StepVerdict {
  const { output, exitCode, checksum } = finish;
  if (exitCode) return exitFailure(exitCode);
  if (checksum === step.checksum) return verdictOf(pass('The inventory is the one planned.'));
  if (checksum !== undefined)
    return verdictOf(
      fail([{ subject: 'The inventory', expected: step.checksum, found: checksum }]),
    );
  if (hostsFileDigest === undefined || !/\b[\da-f]{64}\b/.test(output))
    return judgeCommand(step, finish);
  return output.includes(hostsFileDigest)
    ? verdictOf(pass('The hosts file is the one planned.'))
    : verdictOf(
        fail([{ subject: 'The hosts file', expected: hostsFileDigest, found: 'another checksum' }]),
      );
}

/** `hostsFileDigest` is the SHA-256 that the hosts file should have after an inventory step. */
export function judgeFinish(
  plan: Plan,
  target: StepProgress,
  finish: Finish,
  hostsFileDigest?: string,
): StepVerdict {
  const { step } = target;
  if (step.kind === 'check') return judgeCheckStep(step, finish);
  if (step.kind === 'playbook') return judgePlaybook(plan, target, finish);
  if (step.kind === 'inventory') return judgeEdit(step, finish, hostsFileDigest);
  return judgeCommand(step, finish);
}
