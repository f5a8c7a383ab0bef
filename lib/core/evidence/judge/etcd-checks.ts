import { ETCD_PORTS } from '../../cluster/address';
import type { EtcdObservation, MemberFact } from '../../model/evidence';
import type { Addressed, CheckResult, Difference } from '../../model/expectation';
import { counted, listed } from '../../text/words';
import { addressOf, normalAddress } from '../endpoints';
import { isErrorLine } from '../read/faults';
import { cannotTell, fail, pass, quoted, unreadable, type CheckOutput } from './output';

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

const COUNT_IS_RIGHT = 'The count is right';

/** Only the addresses are left, and a person must compare those. */
export const onlyCountIsKnown = ({ summary }: CheckResult): boolean =>
  summary.startsWith(COUNT_IS_RIGHT);

function byCountAlone(unplaced: readonly Addressed[]): CheckResult {
  const hosts = listed(unplaced.map(({ host }) => host));
  return cannotTell(
    `${COUNT_IS_RIGHT}, but the inventory gives no address for ${hosts}. Compare the addresses yourself.`,
  );
}

/** Both etcd clusters have the same hosts, so only the port tells their outputs apart. */
function ofOtherCluster(
  { cluster }: EtcdObservation,
  { run }: CheckOutput,
): CheckResult | undefined {
  const other = cluster === 'main' ? 'events' : 'main';
  if (cluster === null || !run.command?.includes(`:${ETCD_PORTS[other].client}`)) return undefined;
  return cannotTell(
    `This output is of the ${cluster} etcd, and the check asks the ${other} one. Run its own command.`,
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
  const mixUp = ofOtherCluster(list, output);
  if (mixUp) return mixUp;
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
  const health = output.observations('etcd-health').at(-1);
  if (!health) return unreadable(output, 'etcd’s health');
  const mixUp = ofOtherCluster(health, output);
  if (mixUp) return mixUp;
  const { pairs, unplaced, others } = pairUp(hosts, health.items, ({ endpoint }) => [endpoint]);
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
  // etcdctl fails in this one way where a member that is known to be down is asked too.
  const isExplained =
    others.some(({ healthy }) => !healthy) &&
    output.lines.filter(isErrorLine).every((line) => line.includes('unhealthy cluster'));
  if (output.error && !isExplained) return unreadable(output, '');
  return unplaced.length > 0
    ? byCountAlone(unplaced)
    : pass(`${listed(hosts.map(({ host }) => host))}: healthy.`);
}
