import { ETCD_PORTS } from '../../inventory';
import type { Cluster, Drift, EtcdMemberReport } from '../../model';
import type { LiveEtcd } from '../live/etcd';
import { etcdName, memberLabel, votersOf } from '../live/members';
import type { Fixes } from './fixes';

function identity({ id, name, peerUrl }: EtcdMemberReport): string {
  return `${id} (${name ? `${name}, ` : ''}${peerUrl})`;
}

function forgotten(etcd: LiveEtcd, member: EtcdMemberReport, fixes: Fixes): Drift {
  const state = member.started
    ? `is ${member.health === 'unknown' ? 'of unknown health' : member.health}`
    : 'has never started';
  const counts = member.learner ? 'is a learner' : `counts among ${votersOf(etcd).length} voters`;
  // With a host unaccounted for too, this is more likely that host under another address.
  const mayBeAHost = etcd.unjoined.length > 0 && member.health !== 'unhealthy';
  const port = etcd.which === 'events' ? ` against port ${ETCD_PORTS.events.client}` : '';
  return {
    type: 'forgotten-member',
    etcd: etcd.which,
    subject: memberLabel(member),
    message: `The member ${identity(member)} of ${etcdName(etcd)} matches no etcd host of the inventory. It ${state}, and ${counts}.`,
    fix: mayBeAHost
      ? `If it is ${etcd.unjoined.join(' or ')}, set that host’s \`ip\` (or \`access_ip\`) to ${memberLabel(member)}. If no member matches, this may be another cluster’s output.`
      : `If the machine is gone, run \`etcdctl member remove ${member.id}\`${port}. If it still serves, put it back in the inventory, and remove it from there if it is to go.`,
    change: mayBeAHost ? undefined : fixes.matchMembers(),
    at: etcd.listedAt!,
  };
}

function unfinished(etcd: LiveEtcd, member: EtcdMemberReport, fixes: Fixes): Drift[] {
  const common = { etcd: etcd.which, subject: memberLabel(member), at: etcd.listedAt! };
  const subject = `${member.host} is the member ${identity(member)} of ${etcdName(etcd)}`;
  if (member.started === false) {
    return [
      {
        ...common,
        type: 'unstarted-member',
        message: `${subject}, which was added and has never started. No other member can be added until it starts or goes.`,
        fix: `Read \`journalctl -u etcd\` on ${member.host} and start it. If it cannot start, run \`etcdctl member remove ${member.id}\`, empty its data directory, and join it again.`,
        change: fixes.rebuild(member.host!),
      },
    ];
  }
  if (!member.learner) return [];
  const message = `${subject}, and is still a learner: it does not vote.`;
  const fix = `Once it has caught up, run \`etcdctl member promote ${member.id}\`.`;
  return [{ ...common, type: 'learner', message, fix }];
}

function unjoined(etcd: LiveEtcd, cluster: Cluster, fixes: Fixes): Drift[] {
  if (etcd.unjoined.length === 0) return [];
  const isExplained = etcd.members.every((member) => member.host !== null);
  const change = etcd.which === 'main' ? fixes.matchMembers() : undefined;
  return etcd.unjoined.map((host) => ({
    type: 'unjoined-member',
    etcd: etcd.which,
    subject: host,
    message: `${host} (${cluster.machine(host).peerAddress ?? 'no ip set'}) is an etcd host in the inventory, and none of the ${etcd.members.length} members of ${etcdName(etcd)} has its address.`,
    fix: isExplained
      ? `Join it with cluster.yml, listed after the live members and with an empty data directory, or take it out of the inventory.`
      : `If one of the unmatched members is ${host}, set its \`ip\` to that member’s address.`,
    change,
    at: etcd.listedAt!,
  }));
}

export function memberDrift(cluster: Cluster, etcd: LiveEtcd, fixes: Fixes): Drift[] {
  const unlisted = etcd.unlisted.map(({ address, healthy, at }): Drift => ({
    type: 'forgotten-member',
    etcd: etcd.which,
    subject: address,
    message: `${address} ${healthy ? 'answers as a healthy' : 'is given as an unhealthy'} member of ${etcdName(etcd)}, and is not ${etcd.listedAt ? 'in the member list' : 'the address of an etcd host in the inventory'}.`,
    fix: 'Give a new `etcdctl member list -w json`, and ask for health with `--cluster`.',
    at,
  }));
  return [
    ...etcd.members.flatMap((member) =>
      member.host === null ? [forgotten(etcd, member, fixes)] : unfinished(etcd, member, fixes),
    ),
    ...unjoined(etcd, cluster, fixes),
    ...unlisted,
  ];
}
