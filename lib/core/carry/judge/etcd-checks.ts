import { addressOf, isErrorLine, normalAddress } from '../../evidence';
import { ETCD_PORTS, isIpAddress } from '../../inventory';
import {
  counted,
  listed,
  type Addressed,
  type CheckResult,
  type Difference,
  type EtcdObservation,
  type Expectation,
  type HealthFact,
  type MemberFact,
  type Presence,
} from '../../model';
import { cannotTell, fail, leftToRead, pass, quoted, unreadable, type CheckOutput } from './output';

const label = ({ host, address }: Addressed): string => (address ? `${host} (${address})` : host);

/** A URL names a host by its address, or by its name with or without a domain. */
function names(url: string, { host, address }: Addressed): boolean {
  const [named, name] = [addressOf(url), host.toLowerCase()];
  if (named === name || (address !== null && named === normalAddress(address))) return true;
  if (isIpAddress(named)) return false;
  return named.split('.')[0] === name || name.split('.')[0] === named;
}

interface Pairing<Row> {
  pairs: [Addressed, Row | undefined][];
  /** Hosts whose address is unknown. Their rows may be among `others`. */
  unplaced: Addressed[];
  others: Row[];
}

function pairUp<Row>(
  hosts: readonly Addressed[],
  rows: readonly Row[],
  urlsOf: (row: Row) => string[],
): Pairing<Row> {
  const pairing: Pairing<Row> = { pairs: [], unplaced: [], others: [...rows] };
  for (const host of hosts) {
    const row = pairing.others.find((one) => urlsOf(one).some((url) => names(url, host)));
    pairing.others = pairing.others.filter((one) => one !== row);
    if (row || host.address !== null) pairing.pairs.push([host, row]);
    else pairing.unplaced.push(host);
  }
  return pairing;
}

function byCountAlone(unplaced: readonly Addressed[]): CheckResult {
  const hosts = listed(unplaced.map(({ host }) => host));
  return leftToRead(
    `The count is right, but the inventory gives no address for ${hosts}. Compare the addresses yourself.`,
  );
}

/** The etcd cluster that a command does not ask. Without a port, etcdctl asks the main one. */
export function clusterNotAsked(command: string): keyof typeof ETCD_PORTS {
  return command.includes(`:${ETCD_PORTS.events.client}`) ? 'main' : 'events';
}

/** Both etcd clusters have the same hosts, so only the port tells their outputs apart. */
function ofOtherCluster(
  { cluster }: EtcdObservation,
  { run }: CheckOutput,
): CheckResult | undefined {
  if (run.command === undefined || cluster !== clusterNotAsked(run.command)) return undefined;
  const asked = cluster === 'main' ? 'events' : 'main';
  return cannotTell(
    `This output is of the ${cluster} etcd, and the check asks the ${asked} one. Run its own command.`,
  );
}

function memberFault(member: MemberFact | undefined, mayBeUnstarted = false): string | undefined {
  if (!member) return 'no such member';
  if (member.name === '' && !mayBeUnstarted) return 'unstarted';
  return member.learner ? 'a learner' : undefined;
}

/** The default output has no end of its own, so a lost last line would hide a member. */
const showsItsEnd = (output: CheckOutput): boolean =>
  output.hasEnd || output.lines.some((line) => /^[+{[]/.test(line));

export function judgeMembers(hosts: readonly Addressed[], output: CheckOutput): CheckResult {
  const list = output.observations('etcd-members').at(-1);
  if (!list) return unreadable(output, 'an etcd member list');
  const mixUp = ofOtherCluster(list, output);
  if (mixUp) return mixUp;
  const { pairs, unplaced, others } = pairUp(hosts, list.items, ({ peerUrls }) => peerUrls);
  const expected = 'a started voter';
  const differences: Difference[] = pairs.flatMap(([host, member]) => {
    const found = memberFault(member, host.mayBeUnstarted);
    return found ? [{ subject: label(host), expected, found }] : [];
  });
  const mayBeUnstarted = unplaced.some((host) => host.mayBeUnstarted);
  for (const member of others) {
    const subject = quoted(`${member.id} (${member.peerUrls.join(', ')})`);
    const found = memberFault(member, mayBeUnstarted);
    if (unplaced.length === 0)
      differences.push({ subject, expected: 'no such member', found: found ?? expected });
    else if (found) differences.push({ subject, expected, found });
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
  if (!showsItsEnd(output)) {
    const { command } = output.run;
    const asksForPlain = command !== undefined && !/table|json/.test(command);
    return asksForPlain
      ? leftToRead('The list is right as far as it goes. Confirm that it is all there.')
      : cannotTell('This list may be cut short. Run the command with `-w table`.');
  }
  if (unplaced.length > 0) return byCountAlone(unplaced);
  const started = list.items.every(({ name }) => name !== '') ? ', all started' : '';
  return pass(`Exactly ${listed(hosts.map(({ host }) => host))}${started}.`);
}

/** What the output shows of a host's member. Undefined where it cannot tell. */
export function membersShown(
  expected: readonly Addressed[],
  output: CheckOutput,
): (host: Addressed) => Presence | undefined {
  const list = output.observations('etcd-members').at(-1);
  if (!list || ofOtherCluster(list, output)) return () => undefined;
  const memberOf = (host: Addressed): MemberFact | undefined =>
    list.items.find(({ peerUrls }) => peerUrls.some((url) => names(url, host)));
  // A list with none of the expected members is another cluster's.
  const isWhole =
    showsItsEnd(output) && output.isIntact && !output.error && expected.some(memberOf);
  return (host) => {
    const member = memberOf(host);
    if (member) return memberFault(member) ? 'down' : 'up';
    return isWhole && host.address !== null ? 'absent' : undefined;
  };
}

const isHealthy = ({ healthy, error }: HealthFact): boolean => healthy && !error;
const healthText = (row: HealthFact): string =>
  isHealthy(row) ? 'healthy' : quoted(row.error ?? 'unhealthy');

/** Rows that are at no known address must be those of the hosts whose address is unknown. */
function strangerFaults(rows: HealthFact[], up: Addressed[], down: Addressed[]): Difference[] {
  const healthy = rows.filter(isHealthy).length;
  if (healthy < up.length) {
    const subject = listed(up.map(label));
    return [{ subject, expected: `${up.length} healthy`, found: String(healthy) }];
  }
  if (rows.length <= up.length + down.length) return [];
  return rows.map((row) => ({
    subject: quoted(row.endpoint),
    expected: 'no further member',
    found: healthText(row),
  }));
}

export function judgeHealth(
  { members, down = [] }: Extract<Expectation, { type: 'etcd-health' }>,
  output: CheckOutput,
): CheckResult {
  const health = output.observations('etcd-health').at(-1);
  if (!health || health.items.length === 0) return unreadable(output, 'etcd’s health');
  const mixUp = ofOtherCluster(health, output);
  if (mixUp) return mixUp;
  const urlsOf = ({ endpoint }: HealthFact): string[] => [endpoint];
  const up = pairUp(members, health.items, urlsOf);
  const rest = pairUp(down, up.others, urlsOf);
  const differences: Difference[] = [
    ...up.pairs.flatMap(([host, row]) => {
      if (row && isHealthy(row)) return [];
      const found = row ? healthText(row) : 'no row for it';
      return [{ subject: label(host), expected: 'healthy', found }];
    }),
    ...strangerFaults(rest.others, up.unplaced, rest.unplaced),
  ];
  if (differences.length > 0) return fail(differences);
  // etcdctl fails in this one way where a member that is known to be down is asked too.
  const isExplained =
    !up.others.every(isHealthy) &&
    (output.run.exitCode ?? 1) <= 1 &&
    output.lines.filter(isErrorLine).every((line) => line.includes('unhealthy cluster'));
  if (output.error && !isExplained) return unreadable(output, '');
  return up.unplaced.length > 0
    ? byCountAlone(up.unplaced)
    : pass(`${listed(members.map(({ host }) => host))}: healthy.`);
}
