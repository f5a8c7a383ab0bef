import { quorumOf } from '../../inventory';
import type { EtcdMemberReport } from '../../model';
import { addressOf } from '../endpoints';
import type { LiveEtcd } from './etcd';

/** Its host; a member that has none goes by its address. */
export function memberLabel({ host, peerUrl }: EtcdMemberReport): string {
  return host ?? addressOf(peerUrl ?? '');
}

export function etcdName({ which }: LiveEtcd): string {
  return which === 'events' ? 'the events etcd' : 'etcd';
}

export function votersOf({ members }: LiveEtcd): EtcdMemberReport[] {
  return members.filter(({ learner }) => !learner);
}

export function votersThatAre(
  etcd: LiveEtcd,
  health: EtcdMemberReport['health'],
): EtcdMemberReport[] {
  return votersOf(etcd).filter((member) => member.health === health);
}

/** One healthy member proves a quorum only at that instant; what counts is who is left. */
export function hasLostQuorum(etcd: LiveEtcd): boolean {
  const voters = votersOf(etcd).length;
  return voters > 0 && voters - votersThatAre(etcd, 'unhealthy').length < quorumOf(voters);
}

/** Without quorum every member fails the health check; those that still give their status live. */
export function deadMembers(etcd: LiveEtcd): EtcdMemberReport[] {
  const unhealthy = votersThatAre(etcd, 'unhealthy');
  const silent = unhealthy.filter(({ answers }) => !answers);
  const voters = votersOf(etcd).length;
  return voters - silent.length < quorumOf(voters) ? silent : unhealthy;
}
