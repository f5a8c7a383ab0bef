// What the gates judge. Every query goes through `tx`, because callers hold the cluster's lock.
import { changeLabel } from '@/lib/contract/changes';
import type { JudgedState, ReviewState } from '@/lib/core/carry';
import { DEFAULT_POLICY, policySchema } from '@/lib/core/model';
import { basisWith, PLAN_ENDS, type StoredRevision } from '../clusters/inventories';
import type { Transaction } from '../db/client';
import { newsOfInventory } from '../review/inventory-news';
import { judgeEvidence } from '../review/judge-evidence';
import { statusOf, type ChangeRow } from './store';
import { parsedPlan } from './stored-plans';

/** With the newest revision's id, and the inventory that it was made from and the one in force. */
export type Stored<State> = State & {
  revisionId: string;
  inventories: { base: StoredRevision; inForce: StoredRevision };
};

type Subject = Omit<ChangeRow, 'draft'>;

/** Null before the first submission. */
export async function reviewState(
  tx: Transaction,
  row: Subject,
): Promise<Stored<ReviewState> | null> {
  const ofCluster = {
    policy: true,
    revisions: { where: { number: row.cluster.revision } },
    changes: { where: { status: 'running', id: { not: row.id } }, select: { number: true } },
  } as const;
  const revision = await tx.planRevision.findUnique({
    where: { changeId_number: { changeId: row.id, number: row.revision } },
    select: {
      id: true,
      text: true,
      ...PLAN_ENDS,
      decisions: {
        where: { kind: 'approve', user: { deactivatedAt: null } },
        select: { userId: true, own: true },
      },
      change: { select: { editors: true, cluster: { select: ofCluster } } },
    },
  });
  if (!revision) return null;
  const { editors, cluster } = revision.change;
  const [running] = cluster.changes;
  const inForce = cluster.revisions[0]!;
  return {
    revisionId: revision.id,
    inventories: { base: revision.base, inForce },
    status: statusOf(row),
    plan: parsedPlan(row.id, row.revision, revision.text),
    editors: editors.map(({ userId }) => userId),
    approvals: revision.decisions,
    policy: cluster.policy ? policySchema.parse(cluster.policy) : DEFAULT_POLICY,
    cluster: basisWith(row.cluster, inForce, revision),
    otherRunning: running ? changeLabel(running.number) : null,
  };
}

export async function judgedState(
  tx: Transaction,
  row: Subject,
): Promise<Stored<JudgedState> | null> {
  const state = await reviewState(tx, row);
  if (!state) return null;
  return {
    ...state,
    evidence: await judgeEvidence(tx, row.cluster, state),
    inventoryNews: await newsOfInventory(tx, state, state.inventories),
  };
}
