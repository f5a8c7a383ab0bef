import { memberName, unlistedMachine, withPeerAddress } from '../inventory';
import {
  AS_LISTED,
  stateOf,
  type Cluster,
  type ClusterState,
  type ObservedMember,
  type Settings,
} from '../model';
import type { RunForm } from './commands/ansible';
import type { Member } from './membership';

export interface StartingPoint {
  /** The team's wrappers and `-e` files, which the commands may name. */
  form?: RunForm;
  cluster: Cluster;
  down: ReadonlySet<string>;
  /** Members that were seen healthy. The health of the others that are not down is assumed. */
  seenHealthy?: ReadonlySet<string>;
  /** The live member list, by host. */
  observed?: ReadonlyMap<string, ObservedMember>;
  /** Live members that match no etcd host. Each goes by its address. */
  strays?: readonly (ObservedMember & { running: boolean; learner: boolean })[];
  /** etcd hosts that the live member list lacks. */
  unjoined?: ReadonlySet<string>;
  /** Hosts whose machine is sound, and whose member is not. */
  broken?: ReadonlySet<string>;
  /** Hosts whose Node was seen Ready, whatever their member does. */
  ready?: ReadonlySet<string>;
  /** What runs now, where the change moves to other versions. */
  running?: Pick<Settings, 'etcdVersion' | 'kubeVersion'>;
  state?: ClusterState;
}

/** The members that the inventory tells of. */
export function listedMembers(
  { cluster, down, unjoined, broken, state = AS_LISTED }: StartingPoint,
  what: 'member' | 'eventsMember' = 'member',
): Member[] {
  return cluster.etcdHosts.flatMap((host): Member[] => {
    const stated = stateOf(state, host)[what];
    if (stated ? stated === 'absent' : unjoined?.has(host)) return [];
    const isBroken = what === 'member' && broken?.has(host);
    const standing = stated === 'down' ? 'unstarted' : isBroken ? 'stopped' : 'running';
    return [
      {
        machine: cluster.machine(host),
        name: memberName(cluster, host),
        state: down.has(host) ? 'dead' : standing,
        learner: false,
      },
    ];
  });
}

/** The inventory's members, corrected by what was seen. */
export function startingMembers(start: StartingPoint): Member[] {
  const listed = listedMembers(start).map((member) => {
    const live = start.observed?.get(member.machine.host);
    if (!live) return member;
    const machine = withPeerAddress(member.machine, live.peerAddress);
    return { ...member, machine, id: live.id, name: live.name || member.name };
  });
  const strays = (start.strays ?? []).map(
    ({ id, name, peerAddress, running, learner }): Member => ({
      machine: unlistedMachine(peerAddress, peerAddress),
      id,
      name,
      learner,
      state: running ? 'running' : 'dead',
    }),
  );
  return [...listed, ...strays];
}
