import type { Plan, Policy } from '../../model';
import { altersControlPlane } from './reach';

export interface Approval {
  userId: string;
  /** The approver had also written or edited the change. */
  own: boolean;
  /** The approver's account has been deactivated since. */
  deactivated?: boolean;
}

export function approvalsNeeded(plan: Plan, policy: Policy): number {
  return altersControlPlane(plan) ? policy.controlPlaneApprovers : policy.approvers;
}

/** An approval counts while its giver's account is active; an author's own, while the policy allows. */
export function countedApprovals<Given extends Omit<Approval, 'userId'>>(
  approvals: readonly Given[],
  { selfApproval }: Policy,
): Given[] {
  return approvals.filter(({ own, deactivated }) => !deactivated && (selfApproval || !own));
}

/** The status of a submitted change that nobody has sent back. */
export function statusByApprovals(
  plan: Plan,
  approvals: readonly Approval[],
  policy: Policy,
): 'approved' | 'in-review' {
  const enough = countedApprovals(approvals, policy).length >= approvalsNeeded(plan, policy);
  return enough ? 'approved' : 'in-review';
}
