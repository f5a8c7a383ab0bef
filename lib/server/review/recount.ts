import type { User } from '@/lib/contract/accounts';
import { approvalsNeeded, countedApprovals, statusByApprovals } from '@/lib/core/carry';
import { audit } from '../audit';
import { reviewState } from '../changes/state';
import { loadChange, setStatus } from '../changes/store';
import { lockCluster } from '../clusters/inventories';
import type { Transaction } from '../db/client';
import type { ChangeStatus } from '../db/generated/enums';

const WAITING: ChangeStatus[] = ['in_review', 'approved'];

/** A change is approved while it has the approvals that count today. The caller holds the lock. */
export async function recountApprovals(
  tx: Transaction,
  actor: User | null,
  clusterId: string,
): Promise<void> {
  const waiting = await tx.change.findMany({
    where: { clusterId, status: { in: WAITING } },
    select: { id: true },
  });
  for (const { id } of waiting) {
    const row = await loadChange(id, tx);
    const { plan, approvals, policy, status: before } = (await reviewState(tx, row))!;
    const status = statusByApprovals(plan, approvals, policy);
    if (status === before) continue;
    await setStatus(tx, id, status);
    const action = status === 'approved' ? 'change.approvals-suffice' : 'change.approval-lapsed';
    const detail = {
      revision: row.revision,
      approvals: countedApprovals(approvals, policy).length,
      needed: approvalsNeeded(plan, policy),
    };
    await audit(tx, actor, action, { clusterId, changeId: id }, detail);
  }
}

/** Call this in the transaction that deactivates or reactivates the account. */
export async function recountApprovalsOf(
  tx: Transaction,
  actor: User | null,
  userId: string,
): Promise<void> {
  const approved = { some: { decisions: { some: { userId, kind: 'approve' } } } } as const;
  const changes = await tx.change.findMany({
    where: { status: { in: WAITING }, revisions: approved },
    select: { clusterId: true },
    distinct: 'clusterId',
    orderBy: { clusterId: 'asc' },
  });
  for (const { clusterId } of changes) {
    await lockCluster(tx, clusterId);
    await recountApprovals(tx, actor, clusterId);
  }
}
