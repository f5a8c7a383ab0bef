import type { CheckResult, Expectation, Fact, Presence, Verified } from '../../model';
import { judgeHealth, judgeMembers, membersShown } from './etcd-checks';
import { judgeNodes, nodesShown } from './node-checks';
import { cannotTell, CheckOutput, leftToRead, type CheckRun } from './output';
import { judgeAnsibleVersion, judgeEmpty, judgeLastLine, judgeText } from './text-checks';

/** The status of ssh, and of the runners, where a command was not seen to end. */
export const NOT_SEEN_TO_END = 255;

function judgeOwnCheck({ run: { exitCode } }: CheckOutput): CheckResult {
  if (exitCode === NOT_SEEN_TO_END) return cannotTell('The command was not seen to end.');
  // grep fails where it finds nothing, which may be what its author wants.
  const status = exitCode ? ` Its exit status was ${exitCode}.` : '';
  return leftToRead(`This check states no expectation, so a person must read its output.${status}`);
}

function judgeOutput(expectation: Expectation, output: CheckOutput): CheckResult {
  switch (expectation.type) {
    case 'etcd-members':
      return judgeMembers(expectation.members, output);
    case 'etcd-health':
      return judgeHealth(expectation, output);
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
      return judgeOwnCheck(output);
  }
}

/** Empty, cut-off, failed or unrelated output is never a pass. */
export function judgeCheck(
  expectation: Expectation,
  text: string,
  run: CheckRun = {},
): CheckResult {
  const result = judgeOutput(expectation, new CheckOutput(text, run));
  if (!run.cut || result.outcome === 'fail') return result;
  const summary = 'The output is too long, and its start was dropped.';
  return expectation.type === 'read-by-person' && result.needsReading
    ? leftToRead(`${summary} ${result.summary}`)
    : cannotTell(summary);
}

function readerOf(
  expectation: Expectation,
  output: CheckOutput,
): (fact: Verified) => Presence | undefined {
  if (expectation.type === 'nodes') {
    const shown = nodesShown(expectation, output);
    return ({ host, as }) => shown(as ?? host);
  }
  if (expectation.type !== 'etcd-members') return () => undefined;
  const shown = membersShown(expectation.members, output);
  return ({ host, as }) => shown({ host, address: as });
}

/** What a check's output shows of these facts, pass or not. What it cannot tell is left out. */
export function factsShown(
  expectation: Expectation,
  facts: readonly Verified[],
  text: string,
  run: CheckRun,
): Fact[] {
  const read = readerOf(expectation, new CheckOutput(text, run));
  return facts.flatMap((fact) => {
    const is = read(fact);
    return is ? [{ host: fact.host, what: fact.what, is }] : [];
  });
}
