import type { Live } from '../evidence';
import { matchHosts } from '../inventory';
import { InputError, listed, type Cluster, type ClusterState, type Intent } from '../model';

/** The cluster that an operation is asked of. */
export interface Situation {
  cluster: Cluster;
  /** The same as today's Kubespray release reads it, where the change moves to another. */
  before: Cluster;
  live: Live;
  state: ClusterState;
  down: ReadonlySet<string>;
  /** etcd hosts that the live member list lacks. */
  unjoined: ReadonlySet<string>;
  /** The operation's place in the change, for messages. */
  path: (string | number)[];
}

export type Wish = Partial<Omit<Intent, 'takenNames' | 'waves'>>;

export function refusal({ path }: Situation, field: string, cause: string): InputError {
  return new InputError({ cause, path: [...path, field] });
}

/** The cluster's hosts that an Ansible pattern names, in the inventory's order. */
export function hostsNamedBy(pattern: string, situation: Situation): string[] {
  const { cluster } = situation;
  const { hosts, unmatched } = matchHosts(pattern, cluster.view.groups);
  if (unmatched.length > 0)
    throw refusal(situation, 'hosts', `${listed(unmatched)} is no host or group of the inventory.`);
  const named = hosts.filter((host) => cluster.rolesOf(host).length > 0);
  if (named.length === 0)
    throw refusal(situation, 'hosts', `${pattern} names no host of the cluster.`);
  return named;
}
