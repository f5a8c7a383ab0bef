import type { Plan, Policy } from '../../model';
import { altersControlPlane } from './reach';

export interface Approval {
  userId: string;
  /** The approver had also written or edited the change. */
  own: boolean;
}

export function approvalsNeeded(plan: Plan, policy: Policy): number {
  return altersControlPlane(plan) ? policy.controlPlaneApprovers : policy.approvers;
}

/** An author's own approval counts only for as long as the policy allows it. */
export function countedApprovals<Given extends Pick<Approval, 'own'>>(
  approvals: readonly Given[],
  { selfApproval }: Policy,
): Given[] {
  return approvals.filter(({ own }) => selfApproval || !own);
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
