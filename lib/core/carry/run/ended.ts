// How a run left the cluster. Its page, its record and the next change all read this.
import {
  AS_LISTED,
  hasCoreRole,
  hostsOfActions,
  ROLE_GROUP,
  ROLES,
  runsPlaybook,
  type ClusterState,
  type HostState,
  type MoveFact,
  type Plan,
  type Presence,
  type Role,
  type RunEvent,
  type RunProgress,
  type Step,
  type StepProgress,
  type Topology,
} from '../../model';
import { factsSoFar } from './facts';
import { factsByMove, movesOf, type KnownMove } from './moves';
import { settleFacts } from './settle';
import { isSettled, mayHaveRun, succeeded } from './steps';

/** Which machine the cluster has under the name of a host that moves. */
export interface Occupant {
  machine: 'old' | 'new' | 'none';
  facts: MoveFact[];
}

export interface EndedRun {
  plan: Plan;
  progress: RunProgress;
  facts: readonly MoveFact[];
  moves: readonly KnownMove[];
  occupants: ReadonlyMap<string, Occupant>;
}

export function endedWith(plan: Plan, progress: RunProgress, facts: readonly MoveFact[]): EndedRun {
  const moves = movesOf(plan, progress, facts);
  const factsOf = factsByMove(facts);
  const occupants = new Map<string, Occupant>();
  for (const move of moves) {
    const own = factsOf(move);
    const isJoin = move.move === 'join';
    const isThere =
      own.length === 0 ? move.happened === isJoin : own.some(({ is }) => is !== 'absent');
    if (isThere) occupants.set(move.host, { machine: isJoin ? 'new' : 'old', facts: own });
    else if (!occupants.has(move.host)) occupants.set(move.host, { machine: 'none', facts: [] });
  }
  return { plan, progress, facts, moves, occupants };
}

/** Undefined while the run goes on. An ending may be stored as whole moves only. */
export function endedRun(
  plan: Plan,
  progress: RunProgress,
  events: readonly RunEvent[],
): EndedRun | undefined {
  const ending = events.find((event) => 'moves' in event);
  if (!ending) return undefined;
  const { moves } = ending;
  const facts = ending.facts ?? settleFacts(plan, factsSoFar(plan, progress), { moves }).facts;
  return endedWith(plan, progress, facts);
}

export function rolesIn(topology: Topology, host: string): Role[] {
  return ROLES.filter((role) => topology[role].includes(host));
}

/** Each role's hosts as the inventory lists them: with those that are only partly there. */
export function listedTopology({ plan, progress, occupants }: EndedRun): Topology {
  const { before, after } = plan.topology;
  const edit = progress.steps.findLast(
    (one) => one.step.kind === 'inventory' && one.number !== null && isSettled(one),
  )?.step;
  const hostsOf = (role: Role): string[] => {
    const [was, willBe] = [new Set(before[role]), new Set(after[role])];
    const isListed = (host: string): boolean => {
      const machine = occupants.get(host)?.machine;
      if (machine === 'old') return was.has(host);
      // A host may give up one role and keep another.
      if (machine === 'none')
        return was.has(host) && willBe.has(host) && !plan.hosts.joining.includes(host);
      return willBe.has(host);
    };
    const order = edit?.kind === 'inventory' ? (edit.groups[ROLE_GROUP[role]] ?? []) : [];
    return [...new Set([...order, ...was, ...willBe])].filter(isListed);
  };
  return Object.fromEntries(ROLES.map((role) => [role, hostsOf(role)])) as Topology;
}

/** Who holds each role in the running cluster. */
export function actualTopology(run: EndedRun): Topology {
  const listed = listedTopology(run);
  const holds = (role: Role, host: string): boolean => {
    const what = role === 'etcd' ? 'member' : 'node';
    return !run.occupants
      .get(host)
      ?.facts.some((fact) => fact.what === what && fact.is === 'absent');
  };
  const entries = ROLES.map((role) => [role, listed[role].filter((host) => holds(role, host))]);
  return Object.fromEntries(entries) as Topology;
}

export const stepsThatRan = ({ progress }: EndedRun): StepProgress[] =>
  progress.steps.filter((one) => mayHaveRun(progress, one));

/** The planner uncordons each host that it takes out for a wave, unless that was cordoned before. */
function cordonedBefore({ steps, hosts }: Plan): Set<string> {
  const inWaves = steps.filter(({ wave }) => wave).flatMap((step) => hostsOfActions(step, 'drain'));
  const others = new Set([
    ...hosts.leaving,
    ...steps.flatMap((step) => hostsOfActions(step, 'uncordon')),
  ]);
  return new Set(inWaves.filter((host) => !others.has(host)));
}

/** The Nodes that are still there, and that a step may have cordoned for good. */
export function leftCordoned(run: EndedRun): string[] {
  const { hosts } = run.plan.state ?? AS_LISTED;
  const cordoned = new Set(Object.keys(hosts).filter((host) => hosts[host]!.cordoned));
  const before = cordonedBefore(run.plan);
  for (const one of stepsThatRan(run)) {
    for (const host of hostsOfActions(one.step, 'drain', 'cordon'))
      if (!before.has(host)) cordoned.add(host);
    if (succeeded(one))
      for (const host of hostsOfActions(one.step, 'uncordon')) cordoned.delete(host);
  }
  return [...cordoned].filter((host) => {
    const { machine = 'old', facts = [] } = run.occupants.get(host) ?? {};
    return machine === 'old' && !facts.some(({ what, is }) => what === 'node' && is === 'absent');
  });
}

const SERVICES = { member: 'etcd', 'api-server': 'the API server' };

/** What a repair or a recovery stopped and did not start again, as in "etcd on cp3". */
export function leftStopped({ progress }: EndedRun): string[] {
  const stopped = new Set<string>();
  for (const one of progress.steps) {
    const { task, where } = one.step;
    if (where.on !== 'hosts' || one.attempts === 0) continue;
    for (const [service, name] of Object.entries(SERVICES)) {
      const what = `${name} on ${where.hosts.join(', ')}`;
      if (task === `stop-${service}`) stopped.add(what);
      if (task === `start-${service}` && succeeded(one)) stopped.delete(what);
    }
  }
  return [...stopped];
}

/** Of each host that stays while its member is made anew: whether etcd lists it now. */
export function remadeMembers({ facts, occupants }: EndedRun): Map<string, Presence | null> {
  const members = new Map<string, Presence | null>();
  for (const { host, what, is, basis } of facts) {
    // The old member comes first, and the new one counts once it is there.
    const counts = what === 'member' && basis !== 'untouched' && !occupants.has(host);
    if (counts && (!members.has(host) || is !== 'absent')) members.set(host, is);
  }
  return members;
}

function hostStates(run: EndedRun): ClusterState['hosts'] {
  const { state = AS_LISTED, hosts } = run.plan;
  const states = new Map<string, HostState>();
  for (const [host, { cordoned, ...memberships }] of Object.entries(state.hosts)) {
    const occupant = run.occupants.get(host);
    const isReplaced = occupant?.machine === 'new' && hosts.leaving.includes(host);
    if (occupant?.machine !== 'none' && !isReplaced) states.set(host, memberships);
  }
  for (const [host, { facts }] of run.occupants) {
    const own = { ...states.get(host) };
    for (const { what, is, move } of facts) {
      const isDead = is === 'down' && move === 'leave' && hosts.down.includes(host);
      if (is === null || is === 'up' || isDead) delete own[what];
      else own[what] = is;
    }
    states.set(host, own);
  }
  for (const [host, member] of remadeMembers(run)) {
    const { member: earlier, ...own } = states.get(host) ?? {};
    states.set(host, member === 'up' || member === null ? own : { ...own, member });
  }
  for (const host of leftCordoned(run)) states.set(host, { ...states.get(host), cordoned: true });
  return Object.fromEntries([...states].filter(([, own]) => Object.keys(own).length > 0));
}

const LEAVES_LISTS_ALONE = ['snapshot', 'move-leader', 'drain', 'cordon', 'uncordon'];
const BALANCER_TASKS = ['balancer-add', 'balancer-remove', 'balancer-check'];

/** The step may change which control planes and members another host, or a balancer, lists. */
function mayRewriteLists(step: Step): boolean {
  if (step.kind === 'manual') return BALANCER_TASKS.includes(step.task ?? '');
  if (step.kind !== 'playbook' && step.kind !== 'command') return false;
  const { actions = [] } = step;
  const isHarmless =
    actions.length > 0 && actions.every(({ type }) => LEAVES_LISTS_ALONE.includes(type));
  return !isHarmless && !(runsPlaybook(step, 'facts') && actions.length === 1);
}

/** Besides the first control plane as listed now, those that a join ConfigMap may name. */
function joinEndpoints(run: EndedRun, listed: Topology): string[] {
  const { plan, progress } = run;
  const repoints = progress.steps.filter(
    ({ step }) => step.task === 'repoint' || step.task === 'restart-kube-proxy',
  );
  const earlier = [plan.topology.before['control-plane'][0]!, ...(plan.state?.joinEndpoints ?? [])];
  const isRepointed = repoints.length > 0 && repoints.every(succeeded);
  const targets = repoints
    .filter((one) => mayHaveRun(progress, one))
    .flatMap(({ step }) => (step.where.on === 'hosts' ? step.where.hosts.slice(0, 1) : []));
  const named = new Set(isRepointed ? targets.slice(-1) : [...earlier, ...targets]);
  named.delete(listed['control-plane'][0]!);
  return [...named];
}

/** `former` names the control planes and members that left in this run. */
export type LeftState = Omit<ClusterState, 'former'> & { former: string[] };

export function stateLeft(run: EndedRun): LeftState {
  const { plan, progress, occupants } = run;
  const hosts = hostStates(run);
  if (progress.status === 'closed') return { ...AS_LISTED, former: [], hosts };

  const ran = stepsThatRan(run);
  const listed = listedTopology(run);
  const isCore = (topology: Topology, host: string): boolean =>
    hasCoreRole({ roles: rolesIn(topology, host) });
  const isDead = (host: string): boolean =>
    plan.hosts.down.includes(host) && occupants.get(host)?.machine !== 'new';
  const moving = [...occupants.keys()];
  const mayBeUntold = ran.some(({ step }) => mayRewriteLists(step)) ? moving : [];
  const unannounced = new Set([...(plan.state?.unannounced ?? []), ...mayBeUntold]);
  const hasPaused = ran.some(
    ({ step, attempts }) => step.task === 'pause-deployments' && attempts > 0,
  );
  const hasResumed = ran.some((one) => one.step.task === 'resume' && succeeded(one));
  return {
    hosts,
    unannounced: [...unannounced].filter((host) => isCore(listed, host) && !isDead(host)),
    former: plan.hosts.leaving.filter(
      (host) => occupants.get(host)?.machine !== 'old' && isCore(plan.topology.before, host),
    ),
    joinEndpoints: joinEndpoints(run, listed),
    paused: (hasPaused || (plan.state?.paused ?? false)) && !hasResumed,
  };
}
