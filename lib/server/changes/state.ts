// What the gates judge. Every query goes through `tx`, because callers hold the cluster's lock.
import { changeLabel } from '@/lib/contract/changes';
import { inventoryNews, SUBMITTED, type JudgedState, type ReviewState } from '@/lib/core/carry';
import { readPlan } from '@/lib/core/plan';
import { clusterBasis, loadInventory, loadRevision } from '../clusters/inventories';
import type { Transaction } from '../db/client';
import { judgeEvidence } from '../review/judge-evidence';
import { loadPolicy } from '../review/policy';
import { statusOf, type ChangeRow } from './store';

/** With the newest revision's id. */
export type Stored<State> = State & { revisionId: string };

/** Null before the first submission. */
export async function reviewState(
  tx: Transaction,
  row: ChangeRow,
): Promise<Stored<ReviewState> | null> {
  const revision = await tx.planRevision.findUnique({
    where: { changeId_number: { changeId: row.id, number: row.revision } },
    select: {
      id: true,
      text: true,
      decisions: { where: { kind: 'approve' }, select: { userId: true, own: true } },
    },
  });
  if (!revision) return null;
  const editors = await tx.changeEditor.findMany({ where: { changeId: row.id } });
  const running = await tx.change.findFirst({
    where: { clusterId: row.clusterId, status: 'running', id: { not: row.id } },
    select: { number: true },
  });
  return {
    revisionId: revision.id,
    status: statusOf(row),
    plan: readPlan(revision.text),
    editors: editors.map(({ userId }) => userId),
    approvals: revision.decisions,
    policy: await loadPolicy(tx, row.clusterId),
    cluster: await clusterBasis(tx, row.cluster),
    otherRunning: running && changeLabel(running.number),
  };
}

async function newsOfInventory(
  tx: Transaction,
  { cluster }: ChangeRow,
  state: Stored<ReviewState>,
): Promise<string | undefined> {
  const hasChanged = state.plan.inventory.checksum !== state.cluster.checksum;
  if (!hasChanged || !SUBMITTED.includes(state.status)) return undefined;
  const { base } = await tx.planRevision.findUniqueOrThrow({
    where: { id: state.revisionId },
    select: { base: true },
  });
  const inForce = await loadRevision(tx, cluster.id, cluster.revision);
  return inventoryNews(await loadInventory(base, tx), await loadInventory(inForce, tx));
}

export async function judgedState(
  tx: Transaction,
  row: ChangeRow,
): Promise<Stored<JudgedState> | null> {
  const state = await reviewState(tx, row);
  if (!state) return null;
  return {
    ...state,
    evidence: await judgeEvidence(tx, row.cluster, state),
    inventoryNews: await newsOfInventory(tx, row, state),
  };
}
