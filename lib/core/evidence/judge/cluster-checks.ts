import type { MemberFact } from '../../model/evidence';
import type { Addressed, CheckResult, Difference } from '../../model/expectation';
import { counted, listed } from '../../text/words';
import { addressOf, normalAddress } from '../endpoints';
import {
  cannotTell,
  fail,
  mayBeCutShort,
  pass,
  quoted,
  unreadable,
  type CheckOutput,
} from './output';

const label = ({ host, address }: Addressed): string => (address ? `${host} (${address})` : host);

/** Gives each host the row at its address. What is left may be the hosts whose address is unknown. */
function pairUp<Row>(
  hosts: readonly Addressed[],
  rows: readonly Row[],
  urlsOf: (row: Row) => string[],
): { pairs: [Addressed, Row | undefined][]; unplaced: Addressed[]; others: Row[] } {
  const others = new Set(rows);
  const pairs = hosts.flatMap((host): [Addressed, Row | undefined][] => {
    if (host.address === null) return [];
    const address = normalAddress(host.address);
    const row = [...others].find((one) => urlsOf(one).some((url) => addressOf(url) === address));
    if (row) others.delete(row);
    return [[host, row]];
  });
  return { pairs, unplaced: hosts.filter(({ address }) => address === null), others: [...others] };
}

function byCountAlone(unplaced: readonly Addressed[]): CheckResult {
  const hosts = listed(unplaced.map(({ host }) => host));
  return cannotTell(
    `The count is right, but the inventory gives no address for ${hosts}. Compare the addresses yourself.`,
  );
}

function memberFault(member: MemberFact | undefined): string | undefined {
  if (!member) return 'no such member';
  if (member.name === '') return 'unstarted';
  return member.learner ? 'a learner' : undefined;
}

export function judgeMembers(hosts: readonly Addressed[], output: CheckOutput): CheckResult {
  const list = output.observations('etcd-members').at(-1);
  if (!list) return unreadable(output, 'an etcd member list');
  const { pairs, unplaced, others } = pairUp(hosts, list.items, ({ peerUrls }) => peerUrls);
  const describe = ({ id, peerUrls }: MemberFact): string => `${id} (${peerUrls.join(', ')})`;
  const expected = 'a started voter';
  const differences: Difference[] = pairs.flatMap(([host, member]) => {
    const found = memberFault(member);
    return found ? [{ subject: label(host), expected, found }] : [];
  });
  for (const member of others) {
    const found = memberFault(member);
    if (unplaced.length === 0)
      differences.push({
        subject: describe(member),
        expected: 'no such member',
        found: found ?? expected,
      });
    else if (found) differences.push({ subject: describe(member), expected, found });
  }
  if (unplaced.length > 0 && others.length !== unplaced.length) {
    differences.push({
      subject: 'etcd',
      expected: counted(hosts.length, 'member'),
      found: String(list.items.length),
    });
  }
  if (differences.length > 0) return fail(differences);
  if (output.error) return unreadable(output, '');
  // The default output has no end of its own, so a lost last line would hide a member.
  const hasEnd = output.isWhole || output.lines.some((line) => /^[+{]/.test(line));
  if (!hasEnd) return cannotTell('This list may be cut short. Run the command with `-w table`.');
  if (unplaced.length > 0) return byCountAlone(unplaced);
  return pass(`Exactly ${listed(hosts.map(({ host }) => host))}, all started.`);
}

export function judgeHealth(hosts: readonly Addressed[], output: CheckOutput): CheckResult {
  const newest = new Map(
    output
      .observations('etcd-health')
      .flatMap(({ items }) => items.map((row) => [row.endpoint, row] as const)),
  );
  if (newest.size === 0) return unreadable(output, 'etcd’s health');
  const { pairs, unplaced, others } = pairUp(hosts, [...newest.values()], ({ endpoint }) => [
    endpoint,
  ]);
  const differences: Difference[] = pairs.flatMap(([host, row]) => {
    if (row?.healthy && !row.error) return [];
    const found = row ? quoted(row.error ?? 'unhealthy') : 'no row for it';
    return [{ subject: label(host), expected: 'healthy', found }];
  });
  const healthyOthers = others.filter(({ healthy, error }) => healthy && !error).length;
  if (healthyOthers < unplaced.length) {
    differences.push({
      subject: listed(unplaced.map(label)),
      expected: `${unplaced.length} healthy`,
      found: String(healthyOthers),
    });
  }
  if (differences.length > 0) return fail(differences);
  // etcdctl exits 1 where a member that is known to be down is asked too, so no error is weighed.
  return unplaced.length > 0
    ? byCountAlone(unplaced)
    : pass(`${listed(hosts.map(({ host }) => host))}: healthy.`);
}

export function judgeNodes(
  { ready, absent }: { ready: string[]; absent: string[] },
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
    ...absent
      .filter((name) => byName.has(name))
      .map((subject) => ({ subject, expected: 'no such Node', found: 'that it is listed' })),
  ];
  if (differences.length > 0) return fail(differences);
  if (output.error) return unreadable(output, '');
  if (absent.length > 0) {
    if (listing!.scope === 'some')
      return cannotTell(
        'Only some Nodes were asked for, or the top of the list is missing. Give the whole list.',
      );
    const isDocument = listing!.items.some(({ scheduling }) => scheduling);
    if (!output.isWhole && !isDocument) return mayBeCutShort();
  }
  const parts = [
    ...(ready.length > 0 ? [`${listed(ready)}: Ready.`] : []),
    ...(absent.length > 0 ? [`${listed(absent)}: not listed.`] : []),
  ];
  return pass(parts.join(' '));
}
