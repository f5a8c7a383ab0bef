import { listed, type CheckResult, type Difference, type Expectation } from '../../model';
import { fail, mayBeCutShort, pass, quoted, unreadable, type CheckOutput } from './output';

/** 192.0.2.1 is not in 192.0.2.11, nor cp1 in cp1.example.com, nor 1.34.3 in 1.34.30. */
function lineWith(lines: readonly string[], word: string): string | undefined {
  const literal = word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  const pattern = new RegExp(`(?<![\\w.-])${literal}(?![\\w-]|\\.\\w)`);
  return lines.find((line) => pattern.test(line));
}

const URL_OR_ENDPOINT = /(?<=:\/\/)[^\s,;/"']+|(?<=[=,;])[^\s=,;/"']+:\d+(?![\w:])/g;

/** The servers that lines with a URL name, with their ports. */
function serversIn(lines: readonly string[]): string[] {
  const withUrls = lines.filter((line) => line.includes('://'));
  return [...new Set(withUrls.flatMap((line) => line.match(URL_OR_ENDPOINT) ?? []))];
}

export function judgeText(
  { includes, excludes, noOtherUrl }: Extract<Expectation, { type: 'text' }>,
  output: CheckOutput,
): CheckResult {
  const { lines } = output;
  if (output.error || lines.length === 0) return unreadable(output, '');
  const everyLine = [...lines, ...output.doubtful];
  const others = noOtherUrl ? serversIn(everyLine).filter((one) => !includes.includes(one)) : [];
  const unwanted = [...new Set([...excludes, ...others])].flatMap((word): Difference[] => {
    const line = lineWith(everyLine, word) ?? (others.includes(word) ? word : undefined);
    if (line === undefined) return [];
    return [{ subject: quoted(word), expected: 'no mention of it', found: `"${quoted(line)}"` }];
  });
  const shown = lines.length <= 3 ? `"${quoted(lines.join(' '))}"` : 'that it is missing';
  const missing = includes
    .filter((word) => !lineWith(lines, word))
    .map((subject) => ({ subject, expected: 'it in the output', found: shown }));
  if (unwanted.length > 0) return fail([...unwanted, ...missing]);
  if ((excludes.length > 0 || noOtherUrl) && !output.hasEnd) return mayBeCutShort(output, missing);
  if (missing.length > 0) return fail(missing);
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
  const differences = [...output.lines, ...output.doubtful].map((line) => ({
    subject: 'The output',
    expected: 'nothing',
    found: `"${quoted(line)}"`,
  }));
  if (differences.length > 0) return fail(differences.slice(0, 20));
  return output.hasEnd ? pass('The command succeeded and printed nothing.') : mayBeCutShort(output);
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
