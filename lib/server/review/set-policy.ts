import type { User } from '@/lib/contract/accounts';
import { approvalsNeeded, countedApprovals, statusByApprovals } from '@/lib/core/carry';
import type { Policy } from '@/lib/core/model';
import { audit } from '../audit';
import { reviewState } from '../changes/state';
import { loadChange, setStatus } from '../changes/store';
import { lockCluster } from '../clusters/inventories';
import { db, type Transaction } from '../db/client';
import { loadPolicy } from './policy';

/** A change is approved while it has the approvals that today's policy asks for. */
async function recountApprovals(tx: Transaction, user: User, clusterId: string): Promise<void> {
  const waiting = await tx.change.findMany({
    where: { clusterId, status: { in: ['in_review', 'approved'] } },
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
    await audit(tx, user, action, { clusterId, changeId: id }, detail);
  }
}

export function setPolicy(user: User, clusterId: string, policy: Policy): Promise<Policy> {
  return db().$transaction(async (tx) => {
    await lockCluster(tx, clusterId);
    const before = await loadPolicy(tx, clusterId);
    const changed = (Object.keys(policy) as (keyof Policy)[])
      .filter((name) => policy[name] !== before[name])
      .map((name) => [name, `${before[name]} → ${policy[name]}`]);
    if (changed.length === 0) return before;

    await tx.clusterPolicy.upsert({
      where: { clusterId },
      create: { clusterId, ...policy },
      update: policy,
    });
    await audit(tx, user, 'policy.changed', { clusterId }, Object.fromEntries(changed));
    await recountApprovals(tx, user, clusterId);
    return policy;
  });
}
