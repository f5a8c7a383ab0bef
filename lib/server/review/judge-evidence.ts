import {
  basisOf,
  evidenceStanding,
  NO_EVIDENCE,
  NOTHING_TO_JUDGE,
  staleness,
  SUBMITTED,
  type EvidenceStanding,
  type ReviewState,
  type StoredPlan,
} from '@/lib/core/carry';
import { readInventory } from '@/lib/core/inventory';
import { InputError, inventorySourceSchema, type Plan } from '@/lib/core/model';
import { parseChange } from '@/lib/core/plan';
import type { ClusterRow } from '../clusters/inventories';
import { clusterRequest } from '../clusters/request';
import type { Transaction } from '../db/client';
import { revealDraft, storedDraftSchema } from '../drafts/concealment';
import { toChange } from '../drafts/to-change';
import { unseal } from '../encryption';

async function loadStoredPlan(tx: Transaction, id: string, plan: Plan): Promise<StoredPlan> {
  const { draft, inventories } = await tx.planRevision.findUniqueOrThrow({
    where: { id },
    select: { draft: true, inventories: true },
  });
  const { change, problems } = toChange(revealDraft(unseal(draft, storedDraftSchema)));
  if (!change) throw new InputError(problems);
  return {
    plan,
    change: parseChange(change),
    inventories: new Map(
      inventories.map(({ stepId, content }) => [
        stepId,
        readInventory(unseal(content, inventorySourceSchema)),
      ]),
    ),
  };
}

/** Judges a plan that has not started against the evidence and the clock as they are now. */
export async function judgeEvidence(
  tx: Transaction,
  cluster: ClusterRow,
  state: ReviewState & { revisionId: string },
): Promise<EvidenceStanding> {
  // With another inventory or tag the plan is out of date already, and its steps mean something else.
  const hasMoved = staleness(basisOf(state.plan), state.cluster).length > 0;
  if (hasMoved || !SUBMITTED.includes(state.status)) return NOTHING_TO_JUDGE;

  const { request } = await clusterRequest(cluster, tx);
  if (!request.evidence?.length && !state.plan.evidence) {
    return { ...NOTHING_TO_JUDGE, missing: [NO_EVIDENCE] };
  }
  return evidenceStanding(await loadStoredPlan(tx, state.revisionId, state.plan), request);
}
