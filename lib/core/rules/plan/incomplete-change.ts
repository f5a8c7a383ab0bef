import {
  agree,
  AS_LISTED,
  listed,
  remadeMembers,
  ROLE_GROUP,
  ROLE_LABEL,
  ROLES,
  stateOf,
  type ClusterState,
  type Intent,
  type Presence,
  type Role,
  type Trace,
} from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf, grouped, HOLDER_FIX, hostsIn, placeOf } from './trace-queries';

interface Seat {
  host: string;
  role: Role;
}

const key = ({ host, role }: Seat): string => `${role} ${host}`;
const seatsOf = (hosts: readonly { host: string; roles: Role[] }[]): Seat[] =>
  hosts.flatMap(({ host, roles }) => roles.map((role) => ({ host, role })));

/** Hosts whose failure another rule explains better. */
function explainedElsewhere(trace: Trace): Set<string> {
  const types = ['not-joined', 'refused', 'last-left', 'member-not-found'] as const;
  return new Set(types.flatMap((type) => hostsIn(eventsOf(trace, type))));
}

/** Hosts that end in a role, or out of one, although the operations say otherwise. */
function unaskedMoves({ arrivals, departures }: Intent, trace: Trace): Report[] {
  if (arrivals.length + departures.length === 0) return [];
  const [joining, leaving] = [arrivals, departures].map(
    (hosts) => new Set(seatsOf(hosts).map(key)),
  );
  const named = new Set([
    ...[...arrivals, ...departures].map(({ host }) => host),
    ...remadeMembers(trace),
  ]);
  const moves = trace.events.filter((event) => event.type === 'joined' || event.type === 'left');
  const lastMoves = [...new Map(moves.map((move) => [key(move), move])).values()];
  const reversed = lastMoves.filter((move) =>
    move.type === 'joined'
      ? leaving!.has(key(move)) && !joining!.has(key(move))
      : joining!.has(key(move)) && !leaving!.has(key(move)),
  );
  const others = lastMoves.filter(({ host }) => !named.has(host));
  const tell = (group: typeof moves, severity: Report['severity'], because: string): Report[] =>
    grouped(group, ({ step, type }) => `${step.id} ${type}`).map((alike) => {
      const [{ step, type }] = alike;
      const says = `${type === 'joined' ? 'joins' : 'removes'} ${listed(hostsIn(alike))}, ${because}.`;
      const fix = 'Make the steps and the operations agree.';
      return atStep(step, says, { severity, fix, hosts: hostsIn(alike) });
    });
  return [
    ...tell(reversed, 'block', 'and the change asks for the opposite'),
    ...tell(others, 'acknowledge', 'which no operation asks for'),
  ];
}

/** What an earlier change has done of a host's move is not asked of this one. */
function isAlready(state: ClusterState, { host, role }: Seat, presence: Presence): boolean {
  return (stateOf(state, host)[role === 'etcd' ? 'member' : 'node'] ?? 'up') === presence;
}

function unmetOperations({ intent, trace, state = AS_LISTED }: PlanContext): {
  reports: Report[];
  hosts: Set<string>;
} {
  const explained = explainedElsewhere(trace);
  const unmet = (wanted: Seat[], type: 'joined' | 'left'): string[] => {
    const done = new Set(eventsOf(trace, type).map(key));
    return hostsIn(wanted.filter((seat) => !done.has(key(seat)) && !explained.has(seat.host)));
  };
  const toJoin = intent.arrivals.flatMap((arrival) =>
    seatsOf([arrival]).filter((seat) => !arrival.resumes || !isAlready(state, seat, 'up')),
  );
  const toRepair = intent.repairs.map((host): Seat => ({ host, role: 'etcd' }));
  const notJoined = unmet([...toJoin, ...toRepair], 'joined');
  const stillHeld = intent.departures.map(({ host, roles, memberGone }) => ({
    host,
    roles: roles.filter((role) => !(memberGone && role === 'etcd')),
  }));
  const notLeft = unmet(
    seatsOf(stillHeld).filter((seat) => !isAlready(state, seat, 'absent')),
    'left',
  );
  const unasked = unaskedMoves(intent, trace);
  const report = (hosts: string[], verb: string): Report[] => {
    if (hosts.length === 0) return [];
    const message = `The change asks for ${listed(hosts)} to ${verb}, and its steps do not bring that about.`;
    return [
      {
        severity: 'block',
        message,
        fix: 'Put the missing steps back, or drop the operation.',
        hosts,
      },
    ];
  };
  return {
    reports: [...report(notJoined, 'join'), ...report(notLeft, 'leave'), ...unasked],
    hosts: new Set([...explained, ...notJoined, ...notLeft]),
  };
}

/** The inventory is what the next playbook will make of the cluster, so the two must end alike. */
function listedButAbsent({ trace, intent }: PlanContext, explained: ReadonlySet<string>): Report[] {
  const { cluster, holders, exits } = trace.end;
  const gone = new Set(exits.map(({ host }) => host));
  const seats = ROLES.flatMap((role) => {
    const holding = new Set(holders[role]);
    const listedHosts = role === 'etcd' ? cluster.etcdHosts : cluster.roles[role];
    return listedHosts
      .filter((host) => !holding.has(host) && !explained.has(host))
      .map((host) => ({ host, role }));
  });
  return grouped(seats, ({ host }) => String(gone.has(host))).map((group) => {
    const hosts = hostsIn(group);
    const roles = [...new Set(group.map(({ role }) => role))];
    const isStrict =
      intent.departures.length + intent.arrivals.length > 0 || roles.includes('etcd');
    const groups = listed(roles.map((role) => ROLE_GROUP[role]));
    const hasLeft = gone.has(group[0].host);
    return {
      severity: isStrict ? 'block' : 'acknowledge',
      message: hasLeft
        ? `${listed(hosts)} ${agree(hosts, 'leaves the cluster but stays', 'leave the cluster but stay')} in ${groups}, so the next cluster.yml would install it again.`
        : `The inventory lists ${listed(hosts)} in ${groups}, but no step joins it as ${listed(roles.map((role) => ROLE_LABEL[role]))}.`,
      fix: hasLeft
        ? 'Take it out of the inventory after its removal.'
        : 'Add the playbook that joins it.',
      hosts,
    };
  });
}

function unannounced({ end }: Trace): Report[] {
  return end.mismatches
    .filter(({ missing, stale }) => missing.length > 0 && stale.length === 0)
    .map(({ holder, hosts, missing }) => ({
      severity: 'acknowledge',
      message: `${listed(missing)} ${agree(missing, 'is', 'are')} missing from ${placeOf(holder, hosts)}, so ${agree(missing, 'it', 'they')} cannot stand in when another host fails.`,
      fix:
        holder === 'kube-proxy'
          ? 'Set its server to https://127.0.0.1 again, or run cluster.yml.'
          : HOLDER_FIX[holder],
      hosts: missing,
    }));
}

function passedOver({ intent, down, trace }: PlanContext): Report[] {
  const { maintenance, renewals } = intent;
  const asked = new Set([...maintenance.flatMap(({ matched }) => matched), ...renewals]);
  const hosts = [...asked].filter(
    (host) =>
      down.has(host) && trace.end.down.has(host) && trace.end.cluster.rolesOf(host).length > 0,
  );
  if (hosts.length === 0) return [];
  const message = `${listed(hosts)} ${agree(hosts, 'is', 'are')} down, and so left out of the work that the change asks for.`;
  return [{ severity: 'acknowledge', message, fix: 'Do it in a later change.', hosts }];
}

export const incompleteChange: PlanRule = {
  id: 'incomplete-change',
  title: 'The steps reach the state that was asked for',
  severity: 'block',
  firesWhen:
    'An operation is not carried out, the final inventory and the cluster differ, or a new host is missing from the lists that others dial.',
  why: 'Closing a change records its end state as the truth. A step that was deleted or moved must not leave that record wrong.',
  fix: 'Put the missing steps back, in their order.',
  checkPlan(context) {
    const { trace, intent } = context;
    const isAsked = intent.arrivals.length + intent.departures.length + intent.summary.length > 0;
    const hasChanged =
      trace.end.cluster !== context.cluster ||
      trace.events.length + trace.runs.length > 0 ||
      context.state !== undefined;
    // `etcd-quorum` blocks and explains a plan that leaves quorum lost.
    const staysLost =
      trace.moments[0]!.quorum === 'lost' && eventsOf(trace, 'restored').length === 0;
    if ((!isAsked && !hasChanged) || staysLost) return 'not-applicable';
    const unmet = unmetOperations(context);
    return [
      ...unmet.reports,
      ...listedButAbsent(context, unmet.hosts),
      ...unannounced(trace),
      ...passedOver(context),
    ];
  },
};
