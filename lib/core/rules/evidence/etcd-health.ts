import {
  deadMembers,
  etcdClustersOf,
  etcdName,
  hasLostQuorum,
  memberLabel,
  votersOf,
  votersThatAre,
  type LiveEtcd,
} from '../../evidence';
import { listed, type EtcdMemberReport } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { hostsThat, touchesEtcd } from './needs';

function alarms(etcd: LiveEtcd): Report[] {
  const names = [...new Set(etcd.alarms.map(({ alarm }) => alarm))];
  return names.map((alarm) => ({
    severity: 'block',
    message: `The ${alarm} alarm is raised in ${etcdName(etcd)}, so it takes no writes.`,
    fix:
      alarm === 'NOSPACE'
        ? 'Compact the history, defragment one member at a time, then run `etcdctl alarm disarm`.'
        : 'Take a snapshot from a sound member, replace the corrupt one by hand, then run `etcdctl alarm disarm`.',
  }));
}

function failedLook(etcd: LiveEtcd): Report[] {
  if (etcd.failure === undefined || hasLostQuorum(etcd)) return [];
  return [
    {
      severity: 'acknowledge',
      message: `The newest look at ${etcdName(etcd)} failed (${etcd.failure}), so its health is not known.`,
      fix: 'Run the script from `quorate collect`: it asks the other members if the local one does not answer.',
      faults: [`unseen ${etcd.which}`],
    },
  ];
}

function deadMember(
  { live, trace, intent }: PlanContext,
  etcd: LiveEtcd,
  member: EtcdMemberReport,
): Report[] {
  const host = memberLabel(member);
  const leaves = hostsThat(trace, 'left', 'member').has(host);
  const isUp = member.answers || live.nodes.byHost.get(host)?.state === 'ready';
  const unseen = votersThatAre(etcd, 'unknown').map(memberLabel);
  const possible = votersThatAre(etcd, 'healthy').length + unseen.length;
  const share = `${possible} of ${votersOf(etcd).length} are healthy`;
  const count =
    unseen.length === 0
      ? share
      : `at most ${share}; the health of ${listed(unseen)} has not been seen`;
  const says = `The member of ${etcdName(etcd)} on ${host} is unhealthy, so ${count}.`;
  const hosts = [host];
  const faults = [`unhealthy ${etcd.which} ${host}`];
  if (etcd.which === 'events') {
    const severity = touchesEtcd(trace) && !leaves ? 'block' : 'acknowledge';
    const isToldAlready = deadMembers(live.etcd).some((one) => one.host === host);
    return isToldAlready
      ? []
      : [{ severity, message: says, fix: `Repair etcd-events on ${host} first.`, hosts, faults }];
  }
  if (intent.repairs.includes(host)) return [];
  if (isUp) {
    const sign = member.answers ? 'It still answers' : 'Its Node is Ready';
    const message = `${says} ${sign}, so the machine is up; a plan treats ${host} as down all the same${leaves ? ', and this one removes it without a wipe' : ''}.`;
    const fix = `A full disk or an expired certificate is a repair, not a replacement: read etcd’s log on ${host}. If its data is lost, plan a repair.`;
    return [{ severity: 'acknowledge', message, fix, hosts, faults: [...faults, `up ${host}`] }];
  }
  return leaves
    ? []
    : [
        {
          severity: 'acknowledge',
          message: says,
          fix: `Repair or replace ${host}, and restart no other member until then.`,
          hosts,
          faults,
        },
      ];
}

function contradictions({ live, down }: PlanContext): Report[] {
  const hosts = votersThatAre(live.etcd, 'healthy')
    .map(memberLabel)
    .filter((host) => down.has(host));
  if (hosts.length === 0) return [];
  const message = `The change calls ${listed(hosts)} unreachable, but etcd was seen healthy there.`;
  return [
    {
      severity: 'acknowledge',
      message,
      fix: 'Check that the right host is named, or give newer evidence.',
      hosts,
    },
  ];
}

export const etcdHealth: PlanRule = {
  id: 'etcd-health',
  title: 'etcd was seen healthy, with no alarm',
  severity: 'block',
  firesWhen:
    'An alarm is raised, the newest look failed, a member is unhealthy and stays, or a dead member’s machine is up.',
  why: 'An alarm stops every write, and so every join and drain. A member can fail on a machine that is otherwise well, and then a repair costs less than a replacement.',
  fix: 'Clear the cause of the alarm, or repair the member, before any other change.',
  checkPlan(context) {
    const seen = etcdClustersOf(context.live).filter(
      ({ members, alarms, failure }) =>
        alarms.length > 0 ||
        failure !== undefined ||
        members.some(({ health }) => health !== 'unknown'),
    );
    if (seen.length === 0) return 'not-applicable';
    const dead = seen.flatMap((etcd) => {
      // etcd-quorum tells of a lost quorum, and etcd-membership-drift of strays and unstarted members.
      if (etcd.which === 'main' && hasLostQuorum(etcd)) return [];
      const members = deadMembers(etcd).filter(
        ({ host, started }) => host !== null && started !== false,
      );
      return members.flatMap((member) => deadMember(context, etcd, member));
    });
    return [
      ...seen.flatMap(alarms),
      ...seen.flatMap(failedLook),
      ...dead,
      ...contradictions(context),
    ];
  },
};
