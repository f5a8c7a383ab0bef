import { failuresTolerated } from '../../inventory';
import {
  agree,
  counted,
  listed,
  ROLES,
  type Intent,
  type Trace,
  type TraceEventOf,
} from '../../model';
import type { PlanRule, Report } from '../rule';
import { grouped, hostsIn } from './trace-queries';

type Move = TraceEventOf<'joined'> | TraceEventOf<'left'>;

interface Gap {
  left: TraceEventOf<'left'>;
  joined: TraceEventOf<'joined'>;
}

/** Pairs each departure from a role with a later arrival that no earlier arrival made up for. */
function gapsInRole(moves: readonly Move[], replacementOf: ReadonlyMap<string, string>): Gap[] {
  const gaps: Gap[] = [];
  const promised = new Set(replacementOf.values());
  const awaiting = new Map<string, TraceEventOf<'left'>>();
  const vacant: TraceEventOf<'left'>[] = [];
  let spare = 0;
  for (const move of moves) {
    if (move.type === 'joined') {
      const left = promised.has(move.host) ? awaiting.get(move.host) : vacant.shift();
      if (left) gaps.push({ left, joined: move });
      else if (!promised.has(move.host)) spare += 1;
      continue;
    }
    const replacement = replacementOf.get(move.host);
    if (replacement !== undefined) awaiting.set(replacement, move);
    else if (spare > 0) spare -= 1;
    else vacant.push(move);
  }
  return gaps.filter(({ left }) => left.wasUp);
}

function report(gaps: [Gap, ...Gap[]], trace: Trace, intent: Intent): Report {
  const { step } = gaps[0].left;
  const leaving = hostsIn(gaps.map(({ left }) => left));
  const joining = hostsIn(gaps.map(({ joined }) => joined));
  const after = trace.moments.findLast((moment) => (moment.step?.number ?? 0) <= step.number)!;
  const cost = gaps.some(({ left }) => left.role === 'etcd')
    ? `etcd has ${counted(after.voters.length, 'member')} and tolerates ${counted(failuresTolerated(after.voters.length, after.up.length), 'failure')}`
    : `the cluster is ${counted(leaving.length, 'host')} short`;
  const reuses = intent.arrivals.some(
    ({ waitsFor }) =>
      waitsFor?.host === leaving[0] && ['name', 'address'].includes(waitsFor!.reason),
  );
  return {
    severity: 'acknowledge',
    message: `${listed(leaving)} ${agree(leaving, 'is healthy and leaves', 'are healthy and leave')} in step ${step.number}, before ${listed(joining)} ${agree(joining, 'joins', 'join')} in step ${gaps[0].joined.step.number}. In between, ${cost}.`,
    fix: reuses
      ? 'The replacement reuses the name or address, which forces this order. Give it its own, so that it can join first, or accept the gap.'
      : `Join ${listed(joining)} first and check it, then remove ${listed(leaving)}.`,
    hosts: [...new Set([...leaving, ...joining])],
    step: step.id,
  };
}

export const addBeforeRemove: PlanRule = {
  id: 'add-before-remove',
  title: 'A replacement joins before a healthy host leaves',
  severity: 'acknowledge',
  firesWhen: 'A healthy host leaves before its replacement has joined.',
  why: 'If the join then fails, the cluster stays short. Three etcd members become two, which tolerate no failure. A dead host is the exception: it must go first.',
  fix: 'Join the new host, check it, and then remove the old one.',
  upstream: ['docs/operations/nodes.md'],
  checkPlan({ trace, intent }) {
    const moves = trace.events.filter((event) => event.type === 'joined' || event.type === 'left');
    if (new Set(moves.map(({ type }) => type)).size < 2) return 'not-applicable';
    const replacementOf = new Map(
      intent.arrivals.flatMap(({ host, replaces }) =>
        replaces ? [[replaces, host] as const] : [],
      ),
    );
    // A host whose member is gone is not healthy, and cannot wait for its replacement.
    const ailing = new Set(
      intent.departures.filter((one) => one.memberGone || one.node).map(({ host }) => host),
    );
    const gaps = ROLES.flatMap((role) =>
      gapsInRole(
        moves.filter((move) => move.role === role),
        replacementOf,
      ),
    ).filter(({ left }) => !ailing.has(left.host));
    // A host that leaves role by role is told of once, at the step where it starts to.
    const firstStep = new Map(trace.end.exits.map(({ host, step }) => [host, step.id]));
    return grouped(gaps, ({ left }) => firstStep.get(left.host) ?? left.step.id).map((group) =>
      report(group, trace, intent),
    );
  },
};
