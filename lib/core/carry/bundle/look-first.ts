import {
  changesMembership,
  type Addressed,
  type Expectation,
  type Membership,
  type Plan,
  type Step,
  type Verified,
} from '../../model';
import { methodOf } from './methods';

export type CheckStep = Extract<Step, { kind: 'check' }>;

/** How to find out what a step did, when it was cut off or failed. With no check, a person must. */
export interface Look {
  /** Lists etcd's members. Its own expectation is the state after the step. */
  members?: { check: CheckStep; before: Expectation; removes: boolean };
  /** Passes once the Node is gone. */
  nodeGone?: CheckStep;
}

export interface Sighting {
  members?: 'before' | 'after' | 'other';
  nodeGone?: boolean;
}

/** `finish-by-hand`: the member has left, so the step must not run again, and more may be owed. */
export type NextMove = 'repeat' | 'done' | 'finish-by-hand' | 'ask';

function moved({ actions = [] }: Step, type: 'join' | 'leave', what: Membership): string[] {
  return actions.flatMap((one) => (one.type === type && one.what === what ? one.hosts : []));
}

/** The first of the checks that shows each of these hosts to have left, or to have joined. */
function proofOf(
  checks: readonly CheckStep[],
  what: Membership,
  hosts: readonly string[],
  hasLeft: boolean,
): { check: CheckStep; facts: Verified[] } | undefined {
  const isWanted = (fact: Verified): boolean =>
    fact.what === what && hosts.includes(fact.host) && (fact.is === 'absent') === hasLeft;
  return checks
    .map((check) => ({ check, facts: check.verifies?.filter(isWanted) ?? [] }))
    .find(({ facts }) => facts.length === hosts.length);
}

function nodeLook(step: Step, later: readonly CheckStep[]): Look['nodeGone'] {
  const hosts = moved(step, 'leave', 'node');
  const proof = hosts.length > 0 ? proofOf(later, 'node', hosts, true) : undefined;
  if (!proof) return undefined;
  const absent = proof.facts.map(({ host, as }) => as ?? host);
  return { ...proof.check, expectation: { type: 'nodes', ready: [], absent } };
}

function membersLook(step: Step, what: Membership, later: readonly CheckStep[]): Look['members'] {
  const [leaving, joining] = [moved(step, 'leave', what), moved(step, 'join', what)];
  const removes = leaving.length > 0;
  if (removes && joining.length > 0) return undefined;
  const proof = proofOf(later, what, removes ? leaving : joining, removes);
  if (proof?.check.expectation.type !== 'etcd-members') return undefined;
  const { check, facts } = proof;
  const { members } = proof.check.expectation;
  const exactly = (list: Addressed[]): Expectation => ({ type: 'etcd-members', members: list });
  const own = facts.map(({ host, as }) => ({ host, address: as, mayBeUnstarted: true }));
  if (removes) return { check, before: exactly([...members, ...own]), removes };
  const others = members.filter(({ host }) => !joining.includes(host));
  // `member add` leaves the start to a later step.
  const after = step.kind === 'command' ? exactly([...others, ...own]) : check.expectation;
  return { check: { ...check, expectation: after }, before: exactly(others), removes };
}

/** Undefined for a step that is safe to repeat whatever became of it. */
export function lookFor(plan: Plan, step: Step): Look | undefined {
  if (step.kind !== 'playbook' && step.kind !== 'command') return undefined;
  const later = plan.steps
    .slice(plan.steps.findIndex(({ id }) => id === step.id) + 1)
    .filter((one): one is CheckStep => one.kind === 'check' && !!one.verifies?.length)
    .filter((check) => methodOf(plan, check).by !== 'person');
  const cluster = (['member', 'eventsMember'] as const).find(
    (what) => moved(step, 'leave', what).length + moved(step, 'join', what).length > 0,
  );
  if (cluster) {
    const members = membersLook(step, cluster, later);
    return members ? { members, nodeGone: nodeLook(step, later) } : {};
  }
  if (moved(step, 'leave', 'node').length > 0) return { nodeGone: nodeLook(step, later) };
  if (step.origin === 'planner') return undefined;
  // A person who runs a command knows whether to run it again, unless it may have taken a host out.
  return methodOf(plan, step).by !== 'person' || changesMembership(step) ? {} : undefined;
}

function moveBy(step: Step, { members }: Look, seen: Sighting): NextMove {
  if (!members) {
    if (seen.nodeGone === undefined) return 'ask';
    return seen.nodeGone ? 'done' : 'repeat';
  }
  if (seen.members === 'before') return 'repeat';
  if (seen.members !== 'after') return 'ask';
  if (step.kind === 'command') return 'done';
  // Kubespray does not add a member twice, and the rest of the join is still owed.
  if (!members.removes) return 'repeat';
  // remove-node.yml deletes the Node last of all.
  return seen.nodeGone ? 'done' : 'finish-by-hand';
}

export function nextMove(step: Step, look: Look, seen: Sighting): NextMove {
  const move = moveBy(step, look, seen);
  if (step.origin === 'planner') return move;
  // An author's command may do more than the look can show, so a person decides.
  return look.members?.removes && seen.members === 'after' ? 'finish-by-hand' : 'ask';
}
