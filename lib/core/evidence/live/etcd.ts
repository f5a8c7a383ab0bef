import type { EtcdClusterName } from '../../cluster/address';
import type { Cluster } from '../../model/cluster';
import type { Observation } from '../../model/evidence';
import type { EtcdMemberReport } from '../../model/live';
import { addressOf, isLocal } from '../endpoints';
import { isBefore } from '../time';
import { alarmsIn, type Alarms } from './alarms';
import { observeSeats } from './health';
import { ofKind } from './newest';
import type { LiveNodes } from './nodes';
import { assumedSeats, listedSeats, seatAt, type Seat } from './seats';

export interface LiveEtcd extends Alarms {
  which: EtcdClusterName;
  /** The live members once they have been listed; until then the inventory's. */
  members: EtcdMemberReport[];
  listedAt: string | undefined;
  /** Hosts that the inventory makes members, and that the member list lacks. */
  unjoined: string[];
  /** Addresses that answered as members, no earlier than a member list that lacks them. */
  unlisted: { address: string; at: string }[];
}

function unlistedIn(
  observations: readonly Observation[],
  seats: readonly Seat[],
  listedAt: string | undefined,
): LiveEtcd['unlisted'] {
  const latest = ofKind(observations, 'etcd-health').findLast(({ items }) =>
    items.some(({ silent }) => !silent),
  );
  if (!latest || (listedAt !== undefined && isBefore(latest.at, listedAt))) return [];
  return latest.items
    .filter(({ endpoint, healthy }) => healthy && !isLocal(endpoint) && !seatAt(seats, endpoint))
    .map(({ endpoint }) => ({ address: addressOf(endpoint), at: latest.at }));
}

/** `observations` are those of one etcd cluster, oldest first. */
export function liveEtcd(
  cluster: Cluster,
  nodes: LiveNodes,
  which: EtcdClusterName,
  observations: readonly Observation[],
): LiveEtcd {
  const lists = ofKind(observations, 'etcd-members');
  const listedAt = lists.at(-1)?.at;
  const seats = listedAt ? listedSeats(cluster, nodes, lists) : assumedSeats(cluster, nodes, which);
  observeSeats(seats, observations);

  const position = ({ host }: EtcdMemberReport): number =>
    host === null ? cluster.etcdHosts.length : cluster.etcdHosts.indexOf(host);
  const members = seats.map(({ report }) => report).sort((a, b) => position(a) - position(b));
  return {
    which,
    members,
    listedAt,
    unjoined: cluster.etcdHosts.filter((host) => !members.some((member) => member.host === host)),
    unlisted: unlistedIn(observations, seats, listedAt),
    ...alarmsIn(observations),
  };
}
