import { hasLostQuorum } from '../../evidence';
import { quorumOf, recoveryAdvice } from '../../inventory';
import {
  agree,
  listed,
  type StepRef,
  type Trace,
  type TraceEventOf,
  type TraceMoment,
} from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf, grouped } from './trace-queries';

function arithmetic({ voters, up }: TraceMoment): string {
  return `${up.length} of ${voters.length} members up, and quorum needs ${quorumOf(voters.length)}`;
}

function alreadyLost({ cluster, intent, live }: PlanContext, start: TraceMoment): Report {
  const down = start.voters.filter((host) => !start.up.includes(host));
  // Advice to recover would cost data where the wrong member was named.
  if (intent.repairs.length > 0 && !hasLostQuorum(live.etcd)) {
    return {
      severity: 'block',
      message: `A repair stops ${listed(intent.repairs)}, and with ${listed(down)} down there are ${arithmetic(start)}.`,
      fix: 'Repair only a member that is broken, and one at a time. If all of these are, add evidence of it.',
      hosts: down,
    };
  }
  const { doNot } = recoveryAdvice(cluster);
  return {
    severity: 'block',
    message: `etcd has already lost quorum: with ${listed(down)} down there are ${arithmetic(start)}. No member can be added or removed.`,
    fix: `${doNot} First try to revive a member. If none comes back, plan a recover operation, from a survivor or from a snapshot.`,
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

function oldData({ step, host }: TraceEventOf<'old-data'>): Report {
  const says = `starts etcd on ${host} with the data of its earlier life. The others refuse it, and it still counts towards quorum.`;
  return atStep(step, says, {
    severity: 'block',
    fix: 'Move its data folder aside first.',
    hosts: [host],
  });
}

function dataInUse({ step, host }: TraceEventOf<'data-in-use'>): Report {
  const says = `moves the data of etcd on ${host} while it runs. It would go on with the moved files.`;
  return atStep(step, says, { severity: 'block', fix: 'Stop etcd there first.', hosts: [host] });
}

/** What a person or a package upgrade does to a host cannot be followed, and may stop its member. */
function noSpareMember({ intent, trace }: PlanContext, start: TraceMoment): Report[] {
  const { voters, up, tolerated } = trace.moments.at(-1)!;
  const hosts = intent.maintenance
    .flatMap(({ matched }) => matched)
    .filter((host) => up.includes(host));
  if (hosts.length === 0 || tolerated > 0 || up.length === voters.length) return [];
  const message = `Maintenance of ${listed(hosts)} may stop a member, and there are only ${arithmetic(start)}.`;
  return [{ severity: 'block', message, fix: 'Repair or replace the dead member first.', hosts }];
}

/** A restore begins by stopping etcd, so only what follows its first start counts. */
function momentsInService({ moments }: Trace, restoredIn: StepRef | undefined): TraceMoment[] {
  if (!restoredIn) return moments;
  const restart = moments.findIndex(
    ({ step, quorum }) => step && step.number >= restoredIn.number && quorum !== 'lost',
  );
  return moments.slice(restart);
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
    const restored = eventsOf(trace, 'restored').at(-1);
    if (start.quorum === 'lost' && !restored) return [alreadyLost(context, start)];

    const refusals = grouped(eventsOf(trace, 'refused'), ({ host, change }) => `${change} ${host}`);
    const loss = momentsInService(trace, restored?.step).find(
      ({ quorum, pause }) => quorum === 'lost' && !pause,
    );
    const losses = loss?.step
      ? [
          atStep(loss.step, `loses quorum (${loss.label}): ${arithmetic(loss)}.`, {
            severity: 'block',
            fix: 'Take down one member at a time, only while the others are up, and check etcd’s health before the next. Remove a member before wiping its host.',
            hosts: loss.voters.filter((host) => !loss.up.includes(host)),
          }),
        ]
      : [];
    return [
      ...refusals.map(([first]) => refusal(first)),
      ...(losses.length > 0 ? losses : noSpareMember(context, start)),
      ...eventsOf(trace, 'old-data').map(oldData),
      ...eventsOf(trace, 'data-in-use').map(dataInUse),
    ];
  },
};
