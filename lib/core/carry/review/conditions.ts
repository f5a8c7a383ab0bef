// A gate lists every unmet condition, so that nobody fixes one only to be shown the next.
import type { ChangeStatus, Plan, Policy, Unmet } from '../../model';
import type { Approval } from './approvals';
import type { ClusterBasis } from './staleness';

export interface ReviewState {
  status: ChangeStatus;
  /** The newest revision. */
  plan: Plan;
  /** Everyone who wrote, edited or submitted the change. */
  editors: readonly string[];
  /** Of the newest revision. */
  approvals: readonly Approval[];
  policy: Policy;
  cluster: ClusterBasis;
  /** The name of another change that is running on the cluster. */
  otherRunning: string | null;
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
  running: 'is running',
  done: 'is already done',
  abandoned: 'was abandoned',
  cancelled: 'was cancelled',
};

/** Submitted, and not yet started or closed. */
export const SUBMITTED: ChangeStatus[] = ['in-review', 'changes-requested', 'approved'];

export const when = (fails: boolean, code: string, cause: string): Unmet[] =>
  fails ? [{ code, cause }] : [];

export function statusIn(status: ChangeStatus, allowed: ChangeStatus[], action: string): Unmet[] {
  const cause = `This change ${STATUS_PHRASE[status]}, so it cannot be ${action}.`;
  return when(!allowed.includes(status), 'wrong-status', cause);
}

export function sameDigest({ plan }: ReviewState, { digest }: Pick<Act, 'digest'>): Unmet[] {
  const cause = 'The plan has changed since you opened it. Read the newest revision first.';
  return when(plan.digest !== digest, 'digest-mismatch', cause);
}

export function notBlocked({ plan }: ReviewState): Unmet[] {
  const cause =
    'The plan is blocked. Its author has to fix each blocking finding and submit it again.';
  return when(plan.verdict === 'blocked', 'blocked', cause);
}

export function clusterIsFree({ otherRunning }: ReviewState): Unmet[] {
  const cause = `${otherRunning} is running on this cluster. It has to be closed or abandoned first.`;
  return when(otherRunning !== null, 'cluster-busy', cause);
}
