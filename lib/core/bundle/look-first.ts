import type { Expectation } from '../model/expectation';
import type { Plan, Step } from '../model/plan';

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

function changesVoters({ timeline }: Plan, { id }: Step): boolean {
  return timeline.some(
    ({ step, voters }, index) =>
      step === id && String(voters.toSorted()) !== String(timeline[index - 1]?.voters.toSorted()),
  );
}

const checksAmong = (steps: readonly Step[], prefix: string): CheckStep[] =>
  steps.filter((step): step is CheckStep => step.kind === 'check' && step.id.startsWith(prefix));

const sizeOf = (expectation: Expectation): number =>
  expectation.type === 'etcd-members' ? expectation.members.length : 0;

/** Undefined for a step that is safe to repeat whatever became of it. */
export function lookFor(plan: Plan, step: Step): Look | undefined {
  if (step.kind !== 'playbook' && step.kind !== 'command') return undefined;
  if (step.origin === 'author') return {};
  const index = plan.steps.findIndex(({ id }) => id === step.id);
  const [earlier, later] = [plan.steps.slice(0, index), plan.steps.slice(index + 1)];
  const deletesNode = /^(?:remove|delete-node):([^~]+)/.exec(step.id)?.[1];
  const nodeGone = deletesNode
    ? checksAmong(later, 'gone:').find(({ id }) => id.split('~')[0] === `gone:${deletesNode}`)
    : undefined;
  const isEvents = step.id.startsWith('remove-member:events');
  if (!isEvents && !changesVoters(plan, step)) return deletesNode ? { nodeGone } : undefined;

  const prefix = isEvents ? 'members:events' : 'members:main';
  const before = checksAmong(earlier, prefix).at(-1)?.expectation;
  const [check] = checksAmong(later, prefix);
  if (!before || !check || sizeOf(before) === sizeOf(check.expectation)) return {};
  return {
    members: { check, before, removes: sizeOf(check.expectation) < sizeOf(before) },
    nodeGone,
  };
}

export function nextMove(step: Step, look: Look, seen: Sighting): NextMove {
  if (!look.members) {
    if (seen.nodeGone === undefined) return 'ask';
    return seen.nodeGone ? 'done' : 'repeat';
  }
  if (seen.members === 'before') return 'repeat';
  if (seen.members !== 'after') return 'ask';
  // Kubespray does not add a member twice, and the rest of the join is still owed.
  if (!look.members.removes) return 'repeat';
  // remove-node.yml deletes the Node last of all.
  return step.kind === 'command' || seen.nodeGone ? 'done' : 'finish-by-hand';
}
