import {
  ETCD_PORTS,
  httpsUrl,
  isIpAddress,
  memberName,
  type EtcdClusterName,
} from '../../inventory';
import type { Cluster, EtcdMemberReport, ObservationOf } from '../../model';
import { addressOf, isLocal, normalAddress } from '../endpoints';
import { findByName } from '../host-names';
import type { LiveNodes } from './nodes';

/** A member while what was seen of it is being gathered. */
export interface Seat {
  report: EtcdMemberReport;
  addresses: string[];
  /** The host names by which it may be dialled. */
  names: string[];
  /** When it was first listed, if an earlier list lacked it. */
  arrivedAt?: string;
  /** When it last failed to give its status. */
  silentAt?: string;
  /** What the look that cancelled its health said, if that look failed. */
  failure?: string;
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

/** Where the inventory does not say what a host binds to, its Node's are taken. */
function addressesOfHost(cluster: Cluster, nodes: LiveNodes, host: string): string[] {
  const { peerAddress, address, bindAddress, addressPresumed, sshHost } = cluster.machine(host);
  const own = [peerAddress, address, bindAddress].filter((one) => one !== null);
  const seen = [sshHost, ...(nodes.byHost.get(host)?.addresses ?? [])];
  const needsSeen = bindAddress === null || addressPresumed;
  return [...own, ...(needsSeen ? seen : []), host].filter(isIpAddress).map(normalAddress);
}

function namesOfHost(cluster: Cluster, nodes: LiveNodes, host: string): string[] {
  const { nodeName, sshHost } = cluster.machine(host);
  const names = [host, nodeName, sshHost, nodes.byHost.get(host)?.name ?? host];
  return names.filter((name) => !isIpAddress(name));
}

/** Which of `hosts` is at one of these addresses or host names. */
export function hostAt(
  cluster: Cluster,
  nodes: LiveNodes,
  hosts: readonly string[],
  addresses: readonly string[],
): string | undefined {
  const isThere = (host: string): boolean =>
    addressesOfHost(cluster, nodes, host).some((address) => addresses.includes(address));
  const named = (name: string): string | undefined =>
    findByName(name, hosts, (host) => namesOfHost(cluster, nodes, host));
  return hosts.find(isThere) ?? addresses.map(named).find((host) => host !== undefined);
}

/** Members match hosts by peer URL, never by member name: default names follow positions, and move. */
export function listedSeats(
  cluster: Cluster,
  nodes: LiveNodes,
  lists: readonly ObservationOf<'etcd-members'>[],
): Seat[] {
  const { items, at } = lists.at(-1)!;
  const free = new Set(cluster.etcdHosts);
  return items.map(({ id, name, peerUrls, clientUrls, learner }) => {
    const peers = peerUrls.map(addressOf);
    const host = hostAt(cluster, nodes, [...free], peers);
    if (host !== undefined) free.delete(host);
    const advertised = [...peers, ...clientUrls.filter((url) => !isLocal(url)).map(addressOf)];
    const isByName = host !== undefined && !advertised.some(isIpAddress);
    const lastWithout = lists.findLastIndex((list) => list.items.every((one) => one.id !== id));
    return {
      report: {
        ...UNSEEN,
        id,
        name,
        peerUrl: peerUrls[0] ?? null,
        host: host ?? null,
        learner,
        started: name !== '',
        listedAt: at,
      },
      addresses: [...advertised, ...(isByName ? addressesOfHost(cluster, nodes, host) : [])],
      names: [
        ...advertised.filter((one) => !isIpAddress(one)),
        ...(host === undefined ? [] : namesOfHost(cluster, nodes, host)),
      ],
      arrivedAt: lastWithout < 0 ? undefined : lists[lastWithout + 1]!.at,
    };
  });
}

export function assumedSeats(cluster: Cluster, nodes: LiveNodes, which: EtcdClusterName): Seat[] {
  return cluster.etcdHosts.map((host) => {
    const { peerAddress } = cluster.machine(host);
    const peerUrl = peerAddress && httpsUrl(peerAddress, ETCD_PORTS[which].peer);
    const name = memberName(cluster, host) + (which === 'events' ? '-events' : '');
    return {
      report: { ...UNSEEN, name, nameGuessed: true, peerUrl, host },
      addresses: addressesOfHost(cluster, nodes, host),
      names: namesOfHost(cluster, nodes, host),
    };
  });
}

export function seatAt(seats: readonly Seat[], endpoint: string): Seat | undefined {
  if (isLocal(endpoint)) return seats.length === 1 ? seats[0] : undefined;
  const address = addressOf(endpoint);
  return (
    seats.find(({ addresses }) => addresses.includes(address)) ??
    findByName(address, seats, ({ names }) => names)
  );
}

/** A status gives its member's ID, which tells even through a loopback endpoint. */
export function seatOfStatus(
  seats: readonly Seat[],
  { id, endpoint }: { id: string; endpoint: string },
): Seat | undefined {
  return seats.find(({ report }) => report.id === id) ?? seatAt(seats, endpoint);
}
