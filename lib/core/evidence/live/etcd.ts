import type { EtcdClusterName } from '../../inventory';
import type { Cluster, EtcdMemberReport, Observation } from '../../model';
import { alarmsIn, type Alarms } from './alarms';
import { observeSeats } from './health';
import { membershipIn, type Membership } from './membership';
import { ofKind } from './newest';
import type { LiveNodes } from './nodes';
import { assumedSeats, listedSeats } from './seats';

export interface LiveEtcd extends Alarms, Membership {
  which: EtcdClusterName;
  /** The live members once they have been listed; until then the inventory's. */
  members: EtcdMemberReport[];
  listedAt: string | undefined;
  /** Hosts that the inventory makes members, and that the member list lacks. */
  unjoined: string[];
  /** What a failed look said, while some voter has not been seen since. */
  failure: string | undefined;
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
  const membership = membershipIn(seats, observations, listedAt);
  observeSeats(seats, observations);

  const position = ({ host }: EtcdMemberReport): number =>
    host === null ? cluster.etcdHosts.length : cluster.etcdHosts.indexOf(host);
  const members = seats.map(({ report }) => report).sort((a, b) => position(a) - position(b));
  return {
    which,
    members,
    listedAt,
    unjoined: cluster.etcdHosts.filter((host) => !members.some((member) => member.host === host)),
    failure: seats.find(({ report, failure }) => failure && !report.learner)?.failure,
    ...membership,
    ...alarmsIn(seats, observations),
  };
}
