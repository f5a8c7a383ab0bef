import { agree, listed, type Trace, type TraceEvent, type TraceEventOf } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf, grouped, hostsIn } from './trace-queries';

type Move = TraceEventOf<'joined' | 'left'>;

const movesOf = (trace: Trace): Move[] =>
  trace.events.filter((event) => event.type === 'joined' || event.type === 'left');

const isBefore = (one: TraceEvent, other: TraceEvent): boolean =>
  one.step.number <= other.step.number;

const precautionsOf = (trace: Trace, wanted: TraceEventOf<'precaution'>['name']): TraceEvent[] =>
  eventsOf(trace, 'precaution').filter(({ name }) => name === wanted);

function noSnapshot({ trace }: PlanContext): Report[] {
  const first = movesOf(trace).find(({ role }) => role === 'etcd');
  const snapshots = precautionsOf(trace, 'snapshot');
  // With no quorum no snapshot can be taken.
  const safeguards = [...snapshots, ...eventsOf(trace, 'restored')];
  if (!first || safeguards.some((one) => isBefore(one, first))) return [];
  const says = 'changes etcd’s members, and no earlier step takes a snapshot.';
  const fix = 'Run etcdctl snapshot save first, and copy the file off the cluster.';
  return [atStep(first.step, says, { severity: 'acknowledge', fix })];
}

function mayLoseTheLeader({ trace }: PlanContext): Report[] {
  const leaving = eventsOf(trace, 'left').find(({ role, wasUp }) => role === 'etcd' && wasUp);
  if (!leaving || precautionsOf(trace, 'move-leader').some((one) => isBefore(one, leaving)))
    return [];
  const says = `removes ${leaving.host}, which may be etcd’s leader. Writes then stall for an election.`;
  const fix = 'Run etcdctl move-leader first.';
  return [atStep(leaving.step, says, { severity: 'note', fix, hosts: [leaving.host] })];
}

function balancerNotTold({ cluster, trace }: PlanContext): Report[] {
  if (cluster.settings.balancer?.type !== 'external') return [];
  const mentions = precautionsOf(trace, 'balancer');
  const untold = movesOf(trace).filter(
    (move) =>
      move.role === 'control-plane' &&
      !mentions.some((one) => (move.type === 'left' ? isBefore(one, move) : isBefore(move, one))),
  );
  return untold.map(({ step, type, host }) => {
    const says =
      type === 'left'
        ? `removes ${host}, and no earlier step takes it out of the external balancer.`
        : `joins ${host}, and no later step adds it to the external balancer.`;
    const fix = 'Add a manual step for the balancer: Kubespray does not manage it.';
    return atStep(step, says, { severity: 'acknowledge', fix, hosts: [host] });
  });
}

function reusedAsItWas({ trace }: PlanContext): Report[] {
  const fresh = [...precautionsOf(trace, 'reinstall'), ...precautionsOf(trace, 'reboot')];
  const exits = new Map(eventsOf(trace, 'left').map((left) => [left.host, left]));
  const rejoins = eventsOf(trace, 'joined').filter((join) => {
    const left = exits.get(join.host);
    if (!left || !isBefore(left, join) || (left.role === 'etcd' && join.role === 'etcd'))
      return false;
    return !fresh.some((one) => isBefore(left, one) && isBefore(one, join));
  });
  return grouped(rejoins, ({ step }) => step.id).map((joins) => {
    const hosts = hostsIn(joins);
    const says = `joins ${listed(hosts)} again with no reboot or reimage since the removal. Containers can outlive a removal, and hold the ports.`;
    const fix = `Reboot or reimage ${agree(hosts, 'it', 'them')} in between.`;
    return atStep(joins[0].step, says, { severity: 'acknowledge', fix, hosts });
  });
}

function staleFacts({ trace }: PlanContext): Report[] {
  return eventsOf(trace, 'stale-facts').map(({ step, host }) => {
    const says = `joins ${host} with the address that is cached for the machine that had its name.`;
    const fix = `Set ip on ${host}, or gather facts with --flush-cache after it is listed again.`;
    return atStep(step, says, { severity: 'acknowledge', fix, hosts: [host] });
  });
}

function takenOut({ omitted }: PlanContext): Report[] {
  if (omitted.length === 0) return [];
  const titles = listed(omitted.map(({ title }) => `“${title}”`));
  const why = omitted.length === 1 ? ` ${omitted[0]!.why}` : '';
  const message = `The planner’s ${agree(omitted, 'step', 'steps')} ${titles} ${agree(omitted, 'is', 'are')} left out.${why}`;
  return [
    { severity: 'acknowledge', message, fix: 'Put it back, unless a step of yours does the same.' },
  ];
}

const CHECKS = [noSnapshot, mayLoseTheLeader, balancerNotTold, reusedAsItWas, staleFacts, takenOut];

export const missingPrecaution: PlanRule = {
  id: 'missing-precaution',
  title: 'The steps take the precautions that the planner takes',
  severity: 'acknowledge',
  firesWhen:
    'Members change with no snapshot or change of leader, a control plane moves and the external balancer is not told, a name is used again with no reboot or with its old facts, or a generated step is taken out.',
  why: 'The change may well succeed without these. They are what keeps a bad moment from becoming an outage.',
  fix: 'Add the step that the finding names. A manual step counts where its text says what it does.',
  checkPlan(context) {
    if (movesOf(context.trace).length + context.omitted.length === 0) return 'not-applicable';
    return CHECKS.flatMap((check) => check(context));
  },
};
