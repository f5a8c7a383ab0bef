import { changeLabel } from '@/lib/contract/changes';
import type { Person } from '@/lib/contract/common';
import { approvalsNeeded, countedApprovals, outOfDate, type JudgedState } from '@/lib/core/carry';
import type { Approval, Unmet } from '@/lib/core/model';
import { PERSON } from '../audit';
import type { Stored } from '../changes/state';
import type { ChangeRow } from '../changes/store';
import type { Transaction } from '../db/client';
import { publicKey } from './signing-key';

/** Why the server will not sign. The window and freezes are not asked: a bundle travels ahead. */
export function whyUnsigned(state: JudgedState): Unmet[] {
  const { status, plan, approvals, policy } = state;
  if (status !== 'approved' && status !== 'running') {
    return [{ code: 'not-approved', cause: `This change is ${status.replace('-', ' ')}.` }];
  }
  if (countedApprovals(approvals, policy).length < approvalsNeeded(plan, policy)) {
    return [{ code: 'not-approved', cause: 'It lacks the approvals that policy asks for.' }];
  }
  return outOfDate(state);
}

export async function approvalOf(
  tx: Transaction,
  row: ChangeRow,
  { revisionId, policy }: Stored<JudgedState>,
  exporter: Person,
): Promise<Approval> {
  const decisions = await tx.decision.findMany({
    where: { planRevisionId: revisionId, kind: 'approve', user: { deactivatedAt: null } },
    orderBy: { createdAt: 'asc' },
    include: { user: PERSON },
  });
  return {
    changeId: row.id,
    change: changeLabel(row.number),
    cluster: row.cluster.name,
    revision: row.revision,
    approvers: countedApprovals(decisions, policy).map(({ user, createdAt }) => ({
      name: user.name,
      at: createdAt.toISOString(),
    })),
    secondPersonAtPointOfNoReturn: policy.secondPersonAtPointOfNoReturn,
    exportedAt: new Date().toISOString(),
    exportedBy: exporter.name,
    signerKey: publicKey().export({ type: 'spki', format: 'der' }).toString('base64'),
  };
}
