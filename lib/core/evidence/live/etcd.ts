import { ETCD_PORTS, httpsUrl, type EtcdClusterName } from '../../cluster/address';
import { memberName } from '../../cluster/member-names';
import type { Cluster } from '../../model/cluster';
import type { AlarmFact, MemberFact, Observation } from '../../model/evidence';
import type { EtcdMemberReport } from '../../model/live';
import { addressOf, isLocal, normalAddress } from '../endpoints';
import { ofKind } from './newest';

export interface LiveEtcd {
  which: EtcdClusterName;
  /** The live members once they have been listed; until then the inventory's. */
  members: EtcdMemberReport[];
  listedAt: string | undefined;
  /** Hosts that the inventory makes members, and that the member list lacks. */
  unjoined: string[];
  /** Addresses that answered as members, no earlier than a member list that lacks them. */
  unlisted: { address: string; at: string }[];
  alarms: AlarmFact[];
  alarmsAt: string | undefined;
}

interface Seat {
  report: EtcdMemberReport;
  addresses: string[];
}

const UNSEEN: EtcdMemberReport = {
  id: null,
  name: null,
  peerUrl: null,
  host: null,
  health: 'unknown',
  healthNote: null,
  started: null,
  learner: null,
  leader: null,
  answers: false,
  version: null,
  dbBytes: null,
  listedAt: null,
  healthAt: null,
  statusAt: null,
};

function addressesOfHost(cluster: Cluster, host: string): string[] {
  const { peerAddress, address, bindAddress, sshHost } = cluster.machine(host);
  const own = [peerAddress, address, bindAddress].filter((one) => one !== null);
  return [...own, ...(own.length === 0 ? [sshHost] : []), host].map(normalAddress);
}

/** Members match hosts by peer URL, never by name: default names follow positions, and move. */
function listedSeats(cluster: Cluster, members: readonly MemberFact[], at: string): Seat[] {
  const free = new Set(cluster.etcdHosts);
  return members.map(({ id, name, peerUrls, clientUrls, learner }) => {
    const peers = peerUrls.map(addressOf);
    const host = [...free].find((one) =>
      addressesOfHost(cluster, one).some((address) => peers.includes(address)),
    );
    if (host !== undefined) free.delete(host);
    const started = name !== '';
    const report = {
      ...UNSEEN,
      id,
      name,
      peerUrl: peerUrls[0] ?? null,
      host: host ?? null,
      learner,
      started,
      listedAt: at,
    };
    return {
      report,
      addresses: [...peers, ...clientUrls.filter((url) => !isLocal(url)).map(addressOf)],
    };
  });
}

function assumedSeats(cluster: Cluster, which: EtcdClusterName): Seat[] {
  return cluster.etcdHosts.map((host) => {
    const { peerAddress } = cluster.machine(host);
    const peerUrl = peerAddress && httpsUrl(peerAddress, ETCD_PORTS[which].peer);
    const name = memberName(cluster, host) + (which === 'events' ? '-events' : '');
    return {
      report: { ...UNSEEN, name, peerUrl, host },
      addresses: addressesOfHost(cluster, host),
    };
  });
}

function seatAt(seats: readonly Seat[], endpoint: string): Seat | undefined {
  if (isLocal(endpoint) && seats.length === 1) return seats[0];
  return seats.find(({ addresses }) => addresses.includes(addressOf(endpoint)));
}

function applyHealth(seats: readonly Seat[], observations: readonly Observation[]): void {
  for (const { items, at } of ofKind(observations, 'etcd-health')) {
    for (const { endpoint, healthy, error } of items) {
      const report = seatAt(seats, endpoint)?.report;
      if (!report) continue;
      report.health = healthy ? 'healthy' : 'unhealthy';
      report.healthNote = error ?? null;
      report.healthAt = at;
    }
  }
}

const SAME_LOOK_MS = 2 * 60_000;

function applyStatus(seats: readonly Seat[], observations: readonly Observation[]): void {
  for (const { items, at } of ofKind(observations, 'etcd-status')) {
    for (const { endpoint, id, version, dbBytes, leader } of items) {
      const report = (seats.find((seat) => seat.report.id === id) ?? seatAt(seats, endpoint))
        ?.report;
      // Another ID at a member's address is the member that it replaced.
      if (!report || (report.listedAt !== null && report.id !== id)) continue;
      if (leader) for (const seat of seats) seat.report.leader &&= false;
      const answers = Date.parse(at) >= Date.parse(report.healthAt ?? at) - SAME_LOOK_MS;
      Object.assign(report, {
        id,
        version,
        dbBytes,
        leader: leader && answers,
        answers,
        statusAt: at,
      });
    }
  }
}

function settle(report: EtcdMemberReport, healthWasSeen: boolean): void {
  const listedLater =
    report.healthAt === null || Date.parse(report.listedAt ?? '') >= Date.parse(report.healthAt);
  if (report.started === false && listedLater) {
    report.health = 'unhealthy';
    report.healthNote = 'It was added and has never started.';
    report.healthAt = report.listedAt;
  } else if (report.learner && report.healthNote?.includes('learner')) {
    report.health = 'unknown';
    report.healthNote = 'A learner does not answer health checks.';
  } else if (report.health === 'unknown' && healthWasSeen) {
    report.healthNote = 'It is missing from the health output.';
  }
}

function alarmsIn(observations: readonly Observation[]): Pick<LiveEtcd, 'alarms' | 'alarmsAt'> {
  const list = ofKind(observations, 'etcd-alarms').at(-1);
  const since = observations.filter(({ at }) => !list || Date.parse(at) >= Date.parse(list.at));
  const mentions = [
    ...ofKind(since, 'etcd-health')
      .slice(-1)
      .flatMap(({ items, at }) => items.map(({ error = '' }) => ({ text: error, at }))),
    ...ofKind(since, 'etcd-status')
      .slice(-1)
      .flatMap(({ items, at }) => items.map(({ errors }) => ({ text: errors.join(), at }))),
  ];
  const alarms = [...(list?.items ?? [])];
  let alarmsAt = list?.at;
  for (const { text, at } of mentions) {
    for (const [alarm] of text.matchAll(/NOSPACE|CORRUPT/g)) {
      if (!alarms.some((one) => one.alarm === alarm)) alarms.push({ alarm, member: null });
      alarmsAt ??= at;
    }
  }
  return { alarms, alarmsAt };
}

function unlistedIn(
  observations: readonly Observation[],
  seats: readonly Seat[],
  listedAt: string | undefined,
): LiveEtcd['unlisted'] {
  const latest = ofKind(observations, 'etcd-health').at(-1);
  if (!latest || (listedAt !== undefined && Date.parse(latest.at) < Date.parse(listedAt)))
    return [];
  return latest.items
    .filter(({ endpoint, healthy }) => healthy && !isLocal(endpoint) && !seatAt(seats, endpoint))
    .map(({ endpoint }) => ({ address: addressOf(endpoint), at: latest.at }));
}

/** `observations` are those of one etcd cluster, oldest first. */
export function liveEtcd(
  cluster: Cluster,
  which: EtcdClusterName,
  observations: readonly Observation[],
): LiveEtcd {
  const list = ofKind(observations, 'etcd-members').at(-1);
  const seats = list ? listedSeats(cluster, list.items, list.at) : assumedSeats(cluster, which);
  applyHealth(seats, observations);
  applyStatus(seats, observations);
  const healthWasSeen = ofKind(observations, 'etcd-health').length > 0;
  for (const { report } of seats) settle(report, healthWasSeen);

  const position = ({ host }: EtcdMemberReport): number =>
    host === null ? cluster.etcdHosts.length : cluster.etcdHosts.indexOf(host);
  const members = seats.map(({ report }) => report).sort((a, b) => position(a) - position(b));
  return {
    which,
    members,
    listedAt: list?.at,
    unjoined: cluster.etcdHosts.filter((host) => !members.some((member) => member.host === host)),
    unlisted: unlistedIn(observations, seats, list?.at),
    ...alarmsIn(observations),
  };
}
