import type { CheckResult, Difference } from '../../model/expectation';
import { listed } from '../../text/words';
import { fail, mayBeCutShort, pass, quoted, unreadable, type CheckOutput } from './output';

/** 192.0.2.1 is not in 192.0.2.11, nor cp1 in cp1.example.com, nor 1.34.3 in 1.34.30. */
function lineWith(lines: readonly string[], word: string): string | undefined {
  const literal = word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const pattern = new RegExp(`(?<![\\w.-])${literal}(?![\\w-]|\\.\\w)`);
  return lines.find((line) => pattern.test(line));
}

export function judgeText(
  { includes, excludes }: { includes: string[]; excludes: string[] },
  output: CheckOutput,
): CheckResult {
  const { lines } = output;
  if (output.error || lines.length === 0) return unreadable(output, '');
  const shown = lines.length <= 3 ? `"${quoted(lines.join(' '))}"` : 'that it is missing';
  const differences: Difference[] = [
    ...excludes.flatMap((subject) => {
      const line = lineWith(lines, subject);
      return line ? [{ subject, expected: 'no mention of it', found: `"${quoted(line)}"` }] : [];
    }),
    ...includes
      .filter((word) => !lineWith(lines, word))
      .map((subject) => ({ subject, expected: 'it in the output', found: shown })),
  ];
  const mayLackEnd = excludes.length > 0 && !output.isWhole;
  const onlyLacks = differences.every(({ subject }) => includes.includes(subject));
  if (mayLackEnd && onlyLacks) return mayBeCutShort(differences);
  if (differences.length > 0) return fail(differences);
  const none = excludes.length > 0 ? `, and none of ${listed(excludes)}` : '';
  return pass(`The output holds ${listed(includes)}${none}.`);
}

export function judgeLastLine(line: string, output: CheckOutput): CheckResult {
  const hosts = output.lines.flatMap((one) => {
    const [, subject, state] = /^(\S+) \| (FAILED|UNREACHABLE)/.exec(one) ?? [];
    return subject ? [{ subject, expected: 'every test to hold', found: state! }] : [];
  });
  if (hosts.length > 0) return fail(hosts);
  // Ansible exits 0 when a wrong inventory path leaves it no host to run on.
  if (output.ranOnNoHost)
    return fail([{ subject: 'Ansible', expected: 'hosts to run on', found: 'none' }]);
  if (output.error || output.lines.at(-1) !== line)
    return unreadable(output, `"${line}" as its last line`);
  return pass(`The last line is "${line}".`);
}

export function judgeEmpty(output: CheckOutput): CheckResult {
  if (output.error) return unreadable(output, '');
  const differences = output.lines.map((line) => ({
    subject: 'The output',
    expected: 'nothing',
    found: `"${quoted(line)}"`,
  }));
  if (differences.length > 0) return fail(differences.slice(0, 20));
  return output.isWhole ? pass('The command succeeded and printed nothing.') : mayBeCutShort();
}

function isBelow(version: string, other: string): boolean {
  const theirs = other.split('.').map(Number);
  const gaps = version.split('.').map((part, index) => Number(part) - (theirs[index] ?? 0));
  return (gaps.find((gap) => gap !== 0) ?? 0) < 0;
}

export function judgeAnsibleVersion(
  { from, below }: { from: string; below: string },
  output: CheckOutput,
): CheckResult {
  const version = output.lines
    .map((line) =>
      /^ansible(?:-playbook)? (?:\[core (\d+\.\d+\.\d+)\S*\]|(\d+\.\d+\.\d+)$)/.exec(line),
    )
    .find(Boolean);
  const found = version?.[1] ?? version?.[2];
  if (found === undefined || output.error) return unreadable(output, 'Ansible’s version');
  if (!isBelow(found, from) && isBelow(found, below)) return pass(`ansible-core is ${found}.`);
  return fail([
    { subject: 'ansible-core', expected: `${from} or later and below ${below}`, found },
  ]);
}
