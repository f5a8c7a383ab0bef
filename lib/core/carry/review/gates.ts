import type { ChangeStatus, Unmet } from '../../model';
import {
  clusterIsFree,
  notBlocked,
  sameDigest,
  statusIn,
  SUBMITTED,
  when,
  type Act,
  type ReviewState,
} from './conditions';
import type { EvidenceStanding } from './evidence-standing';
import { basisOf, staleness } from './staleness';

/** The state, with the stored plan judged against the evidence as it is now. */
export interface JudgedState extends ReviewState {
  evidence: EvidenceStanding;
  /** How the inventory differs from the plan's, where it does. */
  inventoryNews?: string;
}

function secondPerson({ editors, policy }: ReviewState, { userId }: Act): Unmet[] {
  const cause = 'You wrote or edited this change, so someone else has to review it.';
  return when(editors.includes(userId) && !policy.selfApproval, 'own-change', cause);
}

/** What has changed under a plan: the inventory, the tag, or what the evidence shows. */
export function outOfDate(state: JudgedState): Unmet[] {
  const { status, plan, cluster, evidence, inventoryNews } = state;
  // A change that has started moves the cluster itself, which is no news.
  if (!SUBMITTED.includes(status) && status !== 'draft') return [];
  return [...staleness(basisOf(plan), cluster, inventoryNews), ...evidence.raised];
}

export const editGate = (status: ChangeStatus): Unmet[] => statusIn(status, ['draft'], 'edited');

export const submitGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, ['draft'], 'submitted');

export const reopenGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, SUBMITTED, 'reopened');

export const replanGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, SUBMITTED, 'planned again');

export const cancelGate = (status: ChangeStatus): Unmet[] =>
  statusIn(status, ['draft', ...SUBMITTED], 'cancelled');

/** The conditions of approval that no written reason can meet. */
export function approvalObstacles(state: JudgedState, act: Act): Unmet[] {
  const hasApproved = state.approvals.some(({ userId }) => userId === act.userId);
  return [
    ...statusIn(state.status, ['in-review'], 'approved'),
    ...sameDigest(state, act),
    ...secondPerson(state, act),
    ...when(
      hasApproved && state.status === 'in-review',
      'already-approved',
      'You have approved this revision. It waits for someone else.',
    ),
    ...notBlocked(state),
    ...outOfDate(state),
  ];
}

/** `reasons` holds the reviewer's words by finding `id`. */
export function approvalGate(
  state: JudgedState,
  act: Act,
  reasons: ReadonlyMap<string, string>,
): Unmet[] {
  const owed = state.plan.findings.filter(({ severity }) => severity === 'acknowledge');
  const mayHaveReason = state.plan.findings.filter(
    ({ severity, files }) => severity === 'acknowledge' || (severity === 'note' && files),
  );
  return [
    ...approvalObstacles(state, act),
    ...owed.flatMap(({ id, rule }) =>
      when(!reasons.get(id)?.trim(), 'unacknowledged', `Write why ${rule} is acceptable.`),
    ),
    ...[...reasons.keys()].flatMap((id) =>
      when(
        !mayHaveReason.some((finding) => finding.id === id),
        'unknown-finding',
        `This plan has no finding ${id} to acknowledge.`,
      ),
    ),
  ];
}

/** An approved plan can still be sent back, up to the moment it starts. */
export function changeRequestGate(state: ReviewState, act: Act): Unmet[] {
  return [
    ...statusIn(state.status, ['in-review', 'approved'], 'sent back'),
    ...sameDigest(state, act),
    ...secondPerson(state, act),
  ];
}

/** For a plan carried out from paper. Evidence has no say, since by now it shows the plan's own work. */
export function completionGate(state: ReviewState, act: Act): Unmet[] {
  if (state.status === 'running') {
    const cause = 'This change is running. Close its run, which needs the post-checks to pass.';
    return [{ code: 'wrong-status', cause }];
  }
  const status = statusIn(state.status, ['approved'], 'marked done');
  if (state.status === 'done' || state.status === 'abandoned') return status;
  return [
    ...status,
    ...sameDigest(state, act),
    ...staleness(basisOf(state.plan), state.cluster),
    ...clusterIsFree(state),
  ];
}

/** The review that is owed after break-glass comes from someone who neither wrote nor started it. */
export function breakGlassReviewGate(
  { editors, policy }: ReviewState,
  use: { by: { id: string }; review: object | null } | null,
  userId: string,
): Unmet[] {
  if (!use || use.review) return [{ code: 'nothing-owed', cause: 'No review is owed.' }];
  const hadAHand = use.by.id === userId || editors.includes(userId);
  const cause = 'You wrote or started this change, so someone else has to review it.';
  return when(hadAHand && !policy.selfApproval, 'own-change', cause);
}
