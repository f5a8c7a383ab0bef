import { etcdClustersOf, memberLabel } from '../../evidence';
import type { Drift } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { hostsThat } from './needs';

const MEMBER_DRIFT: readonly Drift['type'][] = [
  'forgotten-member',
  'unjoined-member',
  'unstarted-member',
  'learner',
];

function repairsEtcdServers({ trace, repairs, cluster }: PlanContext, host: string): boolean {
  const { upgradeRefreshesEtcdServers } = cluster.release.behaviour;
  const isUpgraded = trace.runs.some((run) => run.playbook === 'upgrade' && run.inLimit(host));
  return (
    repairs.rewritesManifest(host) ||
    (isUpgraded && upgradeRefreshesEtcdServers) ||
    hostsThat(trace, 'left', 'node').has(host)
  );
}

function isRepaired(context: PlanContext, { type, subject, etcd }: Drift): boolean {
  const { trace, live, repairs } = context;
  if (type === 'etcd-servers') return repairsEtcdServers(context, subject);
  if (type === 'unjoined-member') {
    return (
      hostsThat(trace, 'joined', 'member').has(subject) ||
      !trace.end.cluster.etcdHosts.includes(subject)
    );
  }
  if (hostsThat(trace, 'left', 'member').has(subject))
    return etcd === 'main' || type !== 'forgotten-member';
  const stray = live.eventsEtcd?.members.find(
    (member) => member.host === null && memberLabel(member) === subject,
  );
  return etcd === 'events' && repairs.memberIds.has(stray?.id ?? '');
}

export const etcdMembershipDrift: PlanRule = {
  id: 'etcd-membership-drift',
  title: 'The live etcd members are the inventory’s',
  severity: 'block',
  firesWhen:
    'The live member list and the etcd hosts differ, or a member is unstarted or a learner, and the change does not fix it. A stale `--etcd-servers` needs an acknowledgement.',
  why: 'Kubespray counts and configures the inventory’s hosts, while etcd counts its own members. A forgotten member costs a vote, and makes the health probe before a join fail.',
  fix: 'Make the two agree first: remove the forgotten member, join the missing host, or correct the host’s `ip`.',
  upstream: ['roles/etcd/tasks/configure.yml'],
  checkPlan(context) {
    const { live } = context;
    const drift = context.drift.filter(
      ({ type }) => MEMBER_DRIFT.includes(type) || type === 'etcd-servers',
    );
    if (drift.length === 0 && etcdClustersOf(live).every(({ listedAt }) => !listedAt))
      return 'not-applicable';
    const open = drift.filter((one) => !isRepaired(context, one));
    // Several drifts are fixed one change at a time, so a change that only fixes may leave some.
    const onlyRepairs = open.length < drift.length && context.trace.runs.length === 0;
    return open.map(({ type, subject, message, fix }): Report => {
      const severity = type === 'etcd-servers' || onlyRepairs ? 'acknowledge' : 'block';
      return { severity, message, fix, hosts: [subject] };
    });
  },
};
