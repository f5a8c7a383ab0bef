import { expandHostRange } from '../../inventory/host-range';
import type { CheckResult, Expectation } from '../../model/expectation';
import type { Step } from '../../model/plan';
import { judgeHealth, judgeMembers } from './etcd-checks';
import { judgeNodes } from './node-checks';
import { cannotTell, CheckOutput, fail, type CheckRun } from './output';
import { judgeRecap } from './recap';
import { judgeAnsibleVersion, judgeEmpty, judgeLastLine, judgeText } from './text-checks';

/** Empty, cut-off, failed or unrelated output is never a pass. */
export function judgeCheck(
  expectation: Expectation,
  text: string,
  run: CheckRun = {},
): CheckResult {
  const output = new CheckOutput(text, run);
  switch (expectation.type) {
    case 'etcd-members':
      return judgeMembers(expectation.members, output);
    case 'etcd-health':
      return judgeHealth(expectation.members, output);
    case 'nodes':
      return judgeNodes(expectation, output);
    case 'text':
      return judgeText(expectation, output);
    case 'last-line':
      return judgeLastLine(expectation.line, output);
    case 'empty':
      return judgeEmpty(output);
    case 'ansible-version':
      return judgeAnsibleVersion(expectation, output);
    case 'read-by-person':
      return cannotTell('This check states no expectation, so a person must read its output.');
  }
}

/** Judges a check by its expectation and a playbook by its recap. Other steps are for a person. */
export function judgeStep(step: Step, text: string, exitCode?: number): CheckResult {
  if (step.kind === 'check')
    return judgeCheck(step.expectation, text, { exitCode, command: step.command });
  if (step.kind === 'command' && exitCode)
    return fail([{ subject: 'The command', expected: 'exit status 0', found: String(exitCode) }]);
  if (step.kind !== 'playbook')
    return cannotTell(`Only a person can judge this step. Expected: ${step.expected}`);
  return judgeRecap(text, {
    exitCode,
    hosts: step.effects?.touches.names.flatMap((name) => expandHostRange(name)),
    removes: step.argv.some((word) => /(^|\/)(remove[-_]node|reset)\.yml$/.test(word)),
  });
}
