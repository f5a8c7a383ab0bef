import type { Cluster, ClusterState, Intent } from '../model';

/** The cluster that an operation is asked of. */
export interface Situation {
  cluster: Cluster;
  state: ClusterState;
  down: ReadonlySet<string>;
  /** etcd hosts that the live member list lacks. */
  unjoined: ReadonlySet<string>;
  /** The operation's place in the change, for messages. */
  index: number;
}

export type Wish = Partial<Pick<Intent, 'arrivals' | 'departures' | 'leaders'>>;
