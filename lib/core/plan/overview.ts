import { seenAndAssumed } from '../evidence';
import {
  describeState,
  listed,
  remadeMembers,
  ROLE_LABEL,
  type Cluster,
  type Intent,
  type Plan,
  type Role,
  type Trace,
} from '../model';
import type { PlanContext } from '../rules';
import { movingMachines } from './moving-machines';

interface Move {
  host: string;
  roles: readonly Role[];
}

const rolesText = (roles: readonly Role[]): string => listed(roles.map((role) => ROLE_LABEL[role]));

/** One sentence for each set of roles. */
function sentences(moves: readonly Move[], verb: string): string[] {
  const hostsByRoles = new Map<string, string[]>();
  for (const { host, roles } of moves) {
    const text = rolesText(roles);
    if (!hostsByRoles.has(text)) hostsByRoles.set(text, []);
    hostsByRoles.get(text)!.push(host);
  }
  return [...hostsByRoles].map(
    ([roles, hosts]) => `${verb} ${listed(hosts)}${roles && ` (${roles})`}.`,
  );
}

function movesOf(trace: Trace, type: 'joined' | 'left'): Move[] {
  const roles = new Map<string, Role[]>();
  for (const event of trace.events) {
    if (event.type === type) roles.set(event.host, [...(roles.get(event.host) ?? []), event.role]);
  }
  return [...roles].map(([host, held]) => ({ host, roles: held }));
}

const MOST_REPLACEMENTS_TOLD = 8;

function summaryOf(intent: Intent, trace: Trace): string[] {
  const changingRoles = new Set(
    intent.arrivals.filter((one) => one.changesRoles).map(({ host }) => host),
  );
  const arrivals = intent.arrivals.filter(({ host }) => !changingRoles.has(host));
  const departures = intent.departures.filter(({ host }) => !changingRoles.has(host));
  if (arrivals.length + departures.length + intent.summary.length === 0) {
    return [
      ...sentences(movesOf(trace, 'joined'), 'Add'),
      ...sentences(movesOf(trace, 'left'), 'Remove'),
    ];
  }
  const replacements = arrivals.filter(({ replaces }) => replaces !== undefined);
  const told = new Set(replacements.length <= MOST_REPLACEMENTS_TOLD ? replacements : []);
  const replaced = new Set([...told].map(({ replaces }) => replaces));
  return [
    ...[...told].map(({ host, replaces, roles }) =>
      host === replaces
        ? `Rebuild ${host} (${rolesText(roles)}).`
        : `Replace ${replaces} with ${host} (${rolesText(roles)}).`,
    ),
    ...sentences(
      arrivals.filter((one) => !told.has(one)),
      'Add',
    ),
    ...sentences(
      departures.filter(({ host }) => !replaced.has(host)),
      'Remove',
    ),
  ];
}

function assumptionsOf(context: PlanContext): string[] {
  const { cluster: start, trace, live, drift, statedDown, state } = context;
  const final = trace.end.cluster;
  const reachesCore = trace.moments.length > 1;
  const coreOf = (cluster: Cluster): string[] =>
    [...cluster.roles['control-plane'], ...cluster.roles.etcd].filter(
      (host) => cluster.machine(host).addressPresumed,
    );
  const presumed = reachesCore ? [...new Set([...coreOf(start), ...coreOf(final)])] : [];
  return [
    ...seenAndAssumed(live, drift, statedDown),
    ...(state ? describeState(state).map((left) => `Left by an earlier change: ${left}`) : []),
    'The inventory’s variables are those that the cluster was last set up with; a playbook applies any that have changed since.',
    ...(presumed.length > 0
      ? [
          `ip is not set on ${listed(presumed)}, so ansible_host is taken to be the address in the cluster.`,
        ]
      : []),
  ];
}

type Overview = Pick<Plan, 'summary' | 'assumptions' | 'hosts' | 'topology'>;

export function overview(context: PlanContext): Overview {
  const { cluster: start, intent, down, trace } = context;
  const hostsOf = (asked: readonly Move[], type: 'joined' | 'left'): string[] => {
    const moves = movesOf(trace, type).filter(({ host }) => !remadeMembers(trace).has(host));
    return [...new Set([...asked, ...moves].map(({ host }) => host))];
  };
  const joining = hostsOf(intent.arrivals, 'joined');
  const leaving = hostsOf(intent.departures, 'left');
  return {
    summary: [
      ...intent.summary,
      ...summaryOf(intent, trace),
      ...(context.state ? ['Finish what an earlier change left.'] : []),
    ],
    assumptions: assumptionsOf(context),
    hosts: {
      joining,
      leaving,
      down: [...down],
      machines: [
        ...movingMachines(start, leaving, 'leaves'),
        ...movingMachines(trace.end.cluster, joining, 'joins'),
      ],
    },
    topology: { before: start.roles, after: trace.end.cluster.roles },
  };
}
