// A gate lists every unmet condition, so that nobody fixes one only to be shown the next.
import type { Plan } from '../model/plan';
import type { ChangeStatus, Unmet } from '../model/workflow';
import { basisOf, staleness, type ClusterBasis } from './staleness';

export interface ReviewState {
  status: ChangeStatus;
  /** The newest revision. */
  plan: Pick<Plan, 'digest' | 'verdict' | 'findings' | 'inventory' | 'kubespray'>;
  /** Everyone who wrote, edited or submitted the change. */
  editors: readonly string[];
  cluster: ClusterBasis;
}

/** Who acts, and the digest of the plan that they were looking at. */
export interface Act {
  userId: string;
  digest: string;
}

const STATUS_PHRASE: Record<ChangeStatus, string> = {
  draft: 'is a draft',
  'in-review': 'is waiting for review',
  'changes-requested': 'was sent back to its author',
  approved: 'is approved',
  done: 'is already done',
  cancelled: 'was cancelled',
};

const SUBMITTED: ChangeStatus[] = ['in-review', 'changes-requested', 'approved'];

const when = (fails: boolean, code: string, cause: string): Unmet[] =>
  fails ? [{ code, cause }] : [];

function statusIn(status: ChangeStatus, allowed: ChangeStatus[], action: string): Unmet[] {
  const cause = `This change ${STATUS_PHRASE[status]}, so it cannot be ${action}.`;
  return when(!allowed.includes(status), 'wrong-status', cause);
}

function sameDigest({ plan }: ReviewState, { digest }: Act): Unmet[] {
  const cause = 'The plan has changed since you opened it. Read the newest revision first.';
  return when(plan.digest !== digest, 'digest-mismatch', cause);
}

function secondPerson({ editors }: ReviewState, { userId }: Act): Unmet[] {
  const cause = 'You wrote or edited this change, so someone else has to review it.';
  return when(editors.includes(userId), 'own-change', cause);
}

export const editGate = (status: ChangeStatus): Unmet[] => statusIn(status, ['draft'], 'edited');

export const submitGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, ['draft'], 'submitted');

export const reopenGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, SUBMITTED, 'reopened');

export const cancelGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, ['draft', ...SUBMITTED], 'cancelled');

/** The conditions of approval that no written reason can meet. */
export function approvalObstacles(state: ReviewState, act: Act): Unmet[] {
  return [
    ...statusIn(state.status, ['in-review'], 'approved'),
    ...sameDigest(state, act),
    ...secondPerson(state, act),
    ...when(
      state.plan.verdict === 'blocked',
      'blocked',
      'The plan is blocked. Its author has to fix each blocking finding and submit it again.',
    ),
    ...staleness(basisOf(state.plan), state.cluster),
  ];
}

/** `reasons` holds the reviewer's words by finding `id`. */
export function approvalGate(
  state: ReviewState,
  act: Act,
  reasons: ReadonlyMap<string, string>,
): Unmet[] {
  const owed = state.plan.findings.filter(({ severity }) => severity === 'acknowledge');
  return [
    ...approvalObstacles(state, act),
    ...owed.flatMap(({ id, rule }) =>
      when(!reasons.get(id)?.trim(), 'unacknowledged', `Write why ${rule} is acceptable.`),
    ),
    ...[...reasons.keys()].flatMap((id) =>
      when(
        !owed.some((finding) => finding.id === id),
        'unknown-finding',
        `This plan has no finding ${id} to acknowledge.`,
      ),
    ),
  ];
}

/** An approved plan can still be sent back, up to the moment it is done. */
export function changeRequestGate(state: ReviewState, act: Act): Unmet[] {
  return [
    ...statusIn(state.status, ['in-review', 'approved'], 'sent back'),
    ...sameDigest(state, act),
    ...secondPerson(state, act),
  ];
}

export function completionGate(state: ReviewState, act: Act): Unmet[] {
  const status = statusIn(state.status, ['approved'], 'marked done');
  // A finished change moved the inventory itself, which is no news.
  if (state.status === 'done') return status;
  return [...status, ...sameDigest(state, act), ...staleness(basisOf(state.plan), state.cluster)];
}
