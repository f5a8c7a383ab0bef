import { quorumOf, recoveryAdvice } from '../../inventory';
import { agree, listed, type TraceEventOf, type TraceMoment } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf, grouped } from './trace-queries';

function arithmetic({ voters, up }: TraceMoment): string {
  return `${up.length} of ${voters.length} members up, and quorum needs ${quorumOf(voters.length)}`;
}

function alreadyLost({ cluster }: PlanContext, start: TraceMoment): Report {
  const down = start.voters.filter((host) => !start.up.includes(host));
  const { doNot, restore } = recoveryAdvice(cluster);
  return {
    severity: 'block',
    message: `etcd has already lost quorum: with ${listed(down)} down there are ${arithmetic(start)}. No member can be added or removed.`,
    fix: `${doNot} First try to revive a member. If none comes back, copy the data directory and restore from an off-host snapshot. ${restore}`,
    hosts: down,
  };
}

function refusal({ step, change, host, voters, notUp }: TraceEventOf<'refused'>): Report {
  const down = `${listed(notUp)} ${agree(notUp, 'is', 'are')} not running`;
  const says =
    change === 'add'
      ? `adds ${host} to etcd while ${down}. etcd refuses an add unless all ${voters} members are up.`
      : `removes ${host} from etcd while ${down}. That would leave ${voters - notUp.length - 1} of ${voters - 1} members up where quorum needs ${quorumOf(voters - 1)}, so etcd refuses.`;
  const fix = `Repair or remove ${listed(notUp)} first; a dead member is always replaced remove-first.`;
  return atStep(step, says, { severity: 'block', fix, hosts: [host, ...notUp] });
}

export const etcdQuorum: PlanRule = {
  id: 'etcd-quorum',
  title: 'etcd keeps its quorum and accepts each change',
  severity: 'block',
  firesWhen:
    'Quorum is already lost, some moment of some step loses it in a way that does not end by itself, or etcd would refuse the membership change.',
  why: 'Without a majority of members nothing can be written, not even the change that would repair it. Only a restore from a snapshot helps then.',
  fix: 'Remove dead members before adding, change one member at a time, and never wipe a host that is still a member.',
  upstream: ['roles/etcd/tasks/configure.yml', 'roles/recover_control_plane/etcd/tasks/main.yml'],
  checkPlan(context) {
    const { trace } = context;
    const start = trace.moments[0]!;
    if (start.voters.length === 0) return 'not-applicable';
    if (start.quorum === 'lost') return [alreadyLost(context, start)];

    const refusals = grouped(eventsOf(trace, 'refused'), ({ host, change }) => `${change} ${host}`);
    const loss = trace.moments.find(({ quorum, pause }) => quorum === 'lost' && !pause);
    const losses = loss?.step
      ? [
          atStep(loss.step, `loses quorum (${loss.label}): ${arithmetic(loss)}.`, {
            severity: 'block',
            fix: 'Remove a member from etcd before stopping or wiping its host, and let cluster.yml add and start a new one in one run.',
            hosts: loss.voters.filter((host) => !loss.up.includes(host)),
          }),
        ]
      : [];
    return [...refusals.map(([first]) => refusal(first)), ...losses];
  },
};
