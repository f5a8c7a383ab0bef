import { ETCD_PORTS, httpsUrl, type EtcdClusterName } from '../../cluster/address';
import { memberName } from '../../cluster/member-names';
import type { Cluster } from '../../model/cluster';
import type { ObservationOf } from '../../model/evidence';
import type { EtcdMemberReport } from '../../model/live';
import { addressOf, isLocal, normalAddress } from '../endpoints';
import type { LiveNodes } from './nodes';

/** A member while what was seen of it is being gathered. */
export interface Seat {
  report: EtcdMemberReport;
  addresses: string[];
  /** When it was first listed, if an earlier list lacked it. */
  arrivedAt?: string;
  /** When it last failed to give its status. */
  silentAt?: string;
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
  const { peerAddress, address, bindAddress, sshHost } = cluster.machine(host);
  const own = [peerAddress, address, bindAddress].filter((one) => one !== null);
  const seen = [sshHost, ...(nodes.byHost.get(host)?.addresses ?? [])];
  return [...own, ...(bindAddress === null ? seen : []), host].map(normalAddress);
}

/** Members match hosts by peer URL, never by name: default names follow positions, and move. */
export function listedSeats(
  cluster: Cluster,
  nodes: LiveNodes,
  lists: readonly ObservationOf<'etcd-members'>[],
): Seat[] {
  const { items, at } = lists.at(-1)!;
  const free = new Set(cluster.etcdHosts);
  return items.map(({ id, name, peerUrls, clientUrls, learner }) => {
    const peers = peerUrls.map(addressOf);
    const host = [...free].find((one) =>
      addressesOfHost(cluster, nodes, one).some((address) => peers.includes(address)),
    );
    if (host !== undefined) free.delete(host);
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
      addresses: [...peers, ...clientUrls.filter((url) => !isLocal(url)).map(addressOf)],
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
    };
  });
}

export function seatAt(seats: readonly Seat[], endpoint: string): Seat | undefined {
  if (isLocal(endpoint) && seats.length === 1) return seats[0];
  return seats.find(({ addresses }) => addresses.includes(addressOf(endpoint)));
}
