// The one judge of a step's output, for the server, `quorate judge` and the runner.
import { isErrorLine } from '../../evidence';
import { MASK } from '../../inventory';
import {
  counted,
  does,
  hostsOfActions,
  removesHosts,
  type CheckResult,
  type Plan,
  type ReportOf,
  type Step,
  type StepProgress,
  type StepVerdict,
} from '../../model';
import { factsShown, judgeCheck } from '../judge';
import { isOfABlock, markedPart, type Check } from '../judge/marks';
import { cannotTell, CheckOutput, fail, leftToRead, pass, quoted } from '../judge/output';
import { withoutOwnWords } from '../judge/own-words';
import { hasRecap, judgeRecap } from '../judge/recap';
import { hostOutcomes } from './host-outcomes';
import { commandsOf, hostsInRecap, hostsWithinLimit, needsRecap } from './recap-hosts';
import { batchOf } from './retry';

/** `exitCode` is that of the whole pipe. Without one, the output was pasted. */
export type Finish = Pick<
  ReportOf<'step-finished'>,
  'output' | 'exitCode' | 'checksum' | 'cut' | 'verdict'
>;

const STATE = { pass: 'passed', fail: 'failed', 'cannot-tell': 'unclear' } as const;
const LAX_TO_STRICT: StepVerdict['state'][] = ['passed', 'done', 'to-confirm', 'unclear', 'failed'];
const BROKEN_PIPE = 141;
const NO_OWN_PART =
  'This is from a block of checks, and this check’s part is missing, cut short or mixed with typing. Run its own command.';

function verdictOf(result: CheckResult): StepVerdict {
  return { state: result.needsReading ? 'to-confirm' : STATE[result.outcome], result };
}

const commandFailure = (expected: string, found: string): StepVerdict =>
  verdictOf(fail([{ subject: 'The command', expected, found }]));

const exitFailure = (exitCode: number): StepVerdict =>
  commandFailure('exit status 0', String(exitCode));

function judgeCheckStep(step: Check, { output, exitCode, cut, verdict }: Finish): CheckResult {
  const { expectation, command } = step;
  const judge = (text: string): CheckResult =>
    judgeCheck(expectation, text, { exitCode, cut, command });
  const result = judge(output);
  if (expectation.type !== 'text' || result.outcome !== 'pass') return result;

  // A runner's verdict is of the output before it was masked.
  if (
    output.includes(MASK) &&
    !verdict &&
    (expectation.excludes.length > 0 || expectation.noOtherUrl)
  )
    return cannotTell('Part of the output is masked, and may be what must not be there.');
  if (judge(withoutOwnWords(step, output)).outcome === 'pass') return result;
  if (step.origin === 'planner')
    return cannotTell('These are the step’s own words. Give what its command prints.');
  // An author may have written down the very output.
  return exitCode === undefined
    ? leftToRead('These are the step’s own words. Confirm that its command printed them.')
    : result;
}

const PART_OF_A_PLAYBOOK_RUN = ['playbook', 'inventory', 'read', 'incidental'];

function judgePlaybook(plan: Plan, target: StepProgress, finish: Finish): StepVerdict {
  const { step } = target;
  const { output, exitCode } = finish;
  const commands = commandsOf(step);
  const hosts = hostsInRecap(step);
  const limit = hostsWithinLimit(plan, step);
  // Where a retry is narrowed, the whole command does no harm.
  const allowed = limit && [...limit, ...(target.only ? plan.hosts.joining : [])];
  const playbooks = Math.max(commands.filter(({ type }) => type === 'playbook').length, 1);
  const result = judgeRecap(output, { exitCode, cut: finish.cut, playbooks, hosts, allowed });
  if (result.outcome === 'fail')
    return { state: 'failed', result, hosts: hostOutcomes(output, hosts, batchOf(plan, target)) };
  if (result.outcome !== 'pass') return verdictOf(result);

  const doesMore = commands.some(({ type }) => !PART_OF_A_PLAYBOOK_RUN.includes(type));
  if (step.kind === 'command' && doesMore) return judgeCommand(step, finish);
  if (!removesHosts(step)) return verdictOf(result);
  const caution = 'That does not prove the removal: the checks that follow do.';
  return { state: 'done', result: cannotTell(`${result.summary} ${caution}`) };
}

/** The hosts that `kubectl drain` empties in this step. A playbook drains without a word. */
export function hostsDrainedBy(step: Step): string[] {
  return step.kind === 'command' && !does(step, 'playbook') ? hostsOfActions(step, 'drain') : [];
}

/** A drain prints errors that it then gets past, and its failure can end in any words. */
function drainFault(step: Step, { lines, error, run }: CheckOutput): StepVerdict | undefined {
  const hosts = hostsDrainedBy(step);
  // A Node may go by another name than its host, and then the command has that name.
  const named = new Set([...hosts, ...(run.command?.split(/[^\w.-]+/) ?? [])]);
  const drained = lines.flatMap((line) => /^node\/(\S+) drained$/.exec(line)?.[1] ?? []);
  const count = new Set(drained.filter((name) => named.has(name))).size;
  if (count >= hosts.length) return undefined;
  const expected = `"drained" for ${counted(hosts.length, 'Node')}`;
  if (error) return commandFailure(expected, `${count}, and ${quoted(error)}`);
  if (run.exitCode === 0 || lines.length === 0) return undefined;
  return verdictOf(cannotTell(`The output should say ${expected}, and says it for ${count}.`));
}

function judgeCommand(step: Step, { output, exitCode }: Finish): StepVerdict {
  // As in `… | head`: the program may have been stopped on purpose, and may not.
  if (exitCode === BROKEN_PIPE && step.kind === 'command' && !does(step, 'drain'))
    return verdictOf(
      leftToRead('A program was stopped because the one after it in the pipe had ended.'),
    );
  if (exitCode) return exitFailure(exitCode);
  const printed = new CheckOutput(output, {
    exitCode,
    command: 'command' in step ? step.command : undefined,
  });
  const fault = drainFault(step, printed);
  if (fault) return fault;
  if (exitCode === 0 && step.kind !== 'manual')
    return { state: 'done', result: cannotTell('It ended with exit status 0.') };
  const last = printed.lines.at(-1);
  if (last !== undefined && isErrorLine(last)) return commandFailure('no error', quoted(last));
  return verdictOf(leftToRead(`Expected: ${step.expected}`));
}

function judgeShellText(plan: Plan, target: StepProgress, finish: Finish): StepVerdict {
  const { step } = target;
  const { output, exitCode } = finish;
  if (needsRecap(step) && !hasRecap(output)) {
    // Only a runner saw it end well, and a runner cannot be given the log that the recap went to.
    if (exitCode === 0)
      return verdictOf(
        leftToRead('The output holds no recap. Read the one in the playbook’s log.'),
      );
    return judgePlaybook(plan, target, finish);
  }
  if (does(step, 'playbook')) return judgePlaybook(plan, target, finish);
  // It may run a playbook that is not Kubespray's, or run one from a script.
  const recap = hasRecap(output) && judgeRecap(output, { exitCode, playbooks: 1, hosts: [] });
  return recap && recap.outcome === 'fail' ? verdictOf(recap) : judgeCommand(step, finish);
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

function judgeByKind(
  plan: Plan,
  target: StepProgress,
  finish: Finish,
  hostsFileDigest?: string,
): StepVerdict {
  const { step } = target;
  switch (step.kind) {
    case 'check':
      return verdictOf(judgeCheckStep(step, finish));
    case 'playbook':
      return judgePlaybook(plan, target, finish);
    case 'command':
      return judgeShellText(plan, target, finish);
    case 'inventory':
      return judgeEdit(step, finish, hostsFileDigest);
    case 'manual':
      return judgeCommand(step, finish);
  }
}

/** Facts come from the output alone, so that a reported verdict can prove nothing. */
function stricter(own: StepVerdict, reported: StepVerdict | undefined): StepVerdict {
  if (!reported || LAX_TO_STRICT.indexOf(reported.state) <= LAX_TO_STRICT.indexOf(own.state))
    return own;
  return { state: reported.state, result: reported.result };
}

/**
 * Judges raw output. A verdict that came with it wins where it is stricter.
 * `hostsFileDigest` is the SHA-256 that the hosts file should have after an inventory step.
 */
export function judgeFinish(
  plan: Plan,
  target: StepProgress,
  finish: Finish,
  hostsFileDigest?: string,
): StepVerdict {
  const { step } = target;
  if (step.kind === 'check' && isOfABlock(finish.output)) {
    const part = markedPart(plan, step, finish.output);
    if (!part) return stricter(verdictOf(cannotTell(NO_OWN_PART)), finish.verdict);
    const exitCode = finish.exitCode || part.exitCode;
    return judgeFinish(plan, target, { ...finish, output: part.output, exitCode });
  }
  const verdict = stricter(judgeByKind(plan, target, finish, hostsFileDigest), finish.verdict);
  if (step.kind !== 'check' || !step.verifies?.length) return verdict;
  // A member that need not have started may have, so such a pass says what it saw too.
  const isProven = verdict.state === 'passed' && step.verifies.every(({ is }) => is !== 'down');
  if (isProven) return verdict;
  const { output, exitCode, cut } = finish;
  const run = { exitCode, cut, command: step.command };
  return { ...verdict, seen: factsShown(step.expectation, step.verifies, output, run) };
}
