import { withPeerAddress } from '../cluster/machine';
import { memberName } from '../cluster/member-names';
import type { Cluster, Machine, ObservedMember } from '../model/cluster';
import type { Member } from './membership';

export interface StartingPoint {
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
}

/** A machine that the inventory does not hold. */
export function unlistedMachine(host: string, address: string): Machine {
  return {
    host,
    nodeName: host,
    address,
    bindAddress: address,
    peerAddress: address,
    addressPresumed: false,
    sshHost: address,
    sshPort: '22',
  };
}

/** The members that the inventory tells of. */
export function listedMembers({ cluster, down, unjoined }: StartingPoint): Member[] {
  return cluster.etcdHosts
    .filter((host) => !unjoined?.has(host))
    .map((host) => ({
      machine: cluster.machine(host),
      name: memberName(cluster, host),
      state: down.has(host) ? 'dead' : 'running',
      learner: false,
    }));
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
