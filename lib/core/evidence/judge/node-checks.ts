import type { CheckResult, Difference, Expectation } from '../../model/expectation';
import { listed } from '../../text/words';
import { cannotTell, fail, mayBeCutShort, pass, unreadable, type CheckOutput } from './output';

export function judgeNodes(
  { ready, absent, schedulable = [] }: Extract<Expectation, { type: 'nodes' }>,
  output: CheckOutput,
): CheckResult {
  const listing = output.observations('nodes').at(-1);
  const notFound = output.lines.flatMap(
    (line) => /\(NotFound\): nodes? "([^"]+)"/.exec(line)?.[1] ?? [],
  );
  if (!listing && !ready.some((name) => notFound.includes(name)))
    return unreadable(output, 'a list of Nodes');
  const byName = new Map(listing?.items.map((node) => [node.name, node]));
  const differences: Difference[] = [
    ...ready
      .filter((name) => byName.get(name)?.state !== 'ready')
      .map((subject) => ({
        subject,
        expected: 'Ready',
        found: byName.has(subject) ? 'NotReady' : 'no such Node',
      })),
    ...schedulable
      .filter((name) => byName.get(name)?.cordoned)
      .map((subject) => ({ subject, expected: 'schedulable', found: 'SchedulingDisabled' })),
    ...absent
      .filter((name) => byName.has(name))
      .map((subject) => ({ subject, expected: 'no such Node', found: 'that it is listed' })),
  ];
  const isDocument = listing?.items.some(({ scheduling }) => scheduling);
  const mayLackEnd = absent.length > 0 && !output.isWhole && !isDocument && notFound.length === 0;
  const onlyLacks = differences.every(({ subject }) => !byName.has(subject));
  if (differences.length > 0 && !(mayLackEnd && onlyLacks)) return fail(differences);
  if (output.error) return unreadable(output, '');
  if (absent.length > 0 && listing!.scope === 'some') {
    return cannotTell(
      'Only some Nodes were asked for, or the top of the list is missing. Give the whole list.',
    );
  }
  if (mayLackEnd) return mayBeCutShort(differences);
  const parts = [
    ...(ready.length > 0 ? [`${listed(ready)}: Ready.`] : []),
    ...(absent.length > 0 ? [`${listed(absent)}: not listed.`] : []),
  ];
  return pass(parts.join(' '));
}
