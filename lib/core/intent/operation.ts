import type { Cluster } from '../model/cluster';
import type { ClusterState } from '../model/host-state';
import type { Intent } from '../model/intent';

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
