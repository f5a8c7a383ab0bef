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
import {
  InputError,
  inventorySourceSchema,
  type Inventory,
  type PlanRequest,
} from '@/lib/core/model';
import { parseChange, readPlan } from '@/lib/core/plan';
import { loadInventory, type ClusterRow } from '../clusters/inventories';
import { clusterRequest, requestKey } from '../clusters/request';
import { db, type Transaction } from '../db/client';
import { revealDraft, storedDraftSchema } from '../drafts/concealment';
import { toChange } from '../drafts/to-change';
import { unseal } from '../encryption';
import { sharedRecent } from '../recent';
import { inWorkerUnlessLocked } from '../worker/locked';

type Inventories = Pick<PlanRequest, 'inventory' | 'target'>;

async function loadStoredPlan(tx: Transaction, id: string): Promise<[StoredPlan, Inventories]> {
  const {
    text,
    draft,
    inventories,
    base,
    finalInventory,
    change: row,
  } = await tx.planRevision.findUniqueOrThrow({
    where: { id },
    select: {
      text: true,
      draft: true,
      inventories: true,
      base: true,
      finalInventory: true,
      change: { select: { target: { select: { changeId: true } } } },
    },
  });
  const hasTarget = row.target !== null;
  const { change, problems } = toChange(revealDraft(unseal(draft, storedDraftSchema)), {
    hasTarget,
  });
  if (!change) throw new InputError(problems);
  const opened = (content: Uint8Array): Inventory =>
    readInventory(unseal(content, inventorySourceSchema));
  const stored = {
    plan: readPlan(text),
    change: parseChange(change, { hasTarget }),
    inventories: new Map(inventories.map(({ stepId, content }) => [stepId, opened(content)])),
  };
  // The inventory in force may hold the plan's own edit by now.
  const inventory = await loadInventory(base, tx);
  return [stored, { inventory, target: hasTarget ? opened(finalInventory) : undefined }];
}

const judgeRevision = inWorkerUnlessLocked(
  'evidenceStanding',
  async (tx, { cluster, revisionId }: { cluster: ClusterRow; revisionId: string }) => {
    const { request } = await clusterRequest(cluster, tx);
    const [stored, inventories] = await loadStoredPlan(tx, revisionId);
    return evidenceStanding(stored, { ...request, ...inventories });
  },
);

/** A plan that cannot be judged is out of date, and its page still opens. */
function pastJudging(error: unknown): EvidenceStanding {
  if (!(error instanceof InputError)) throw error;
  const raised = error.problems.map(({ cause }) => ({
    code: 'new-finding',
    cause: `This plan cannot be checked against the evidence: ${cause}`,
  }));
  return { ...NOTHING_TO_JUDGE, raised };
}

const recent = sharedRecent<EvidenceStanding>('evidence-standings', 1_000);

/** Judges a plan that has not started against the evidence and the clock as they are now. */
export async function judgeEvidence(
  tx: Transaction,
  cluster: ClusterRow,
  state: ReviewState & { revisionId: string },
): Promise<EvidenceStanding> {
  // With another inventory or tag the plan is out of date already, and its steps mean something else.
  const hasMoved = staleness(basisOf(state.plan), state.cluster).length > 0;
  if (hasMoved || !SUBMITTED.includes(state.status)) return NOTHING_TO_JUDGE;

  const observations = await tx.observation.findMany({
    where: { clusterId: cluster.id },
    orderBy: { id: 'asc' },
    select: { id: true, at: true },
  });
  if (observations.length === 0 && !state.plan.evidence) {
    return { ...NOTHING_TO_JUDGE, missing: [NO_EVIDENCE] };
  }
  const { revisionId, policy } = state;
  const key = revisionId + requestKey(cluster, observations, policy.maxEvidenceAgeMinutes);
  // Only pages may be answered from memory. A gate judges afresh, under its lock.
  const known = tx === db() ? recent.get(key) : undefined;
  try {
    const standing = known ?? (await judgeRevision(tx, cluster.id, { cluster, revisionId }));
    recent.set(key, standing);
    return standing;
  } catch (error) {
    return pastJudging(error);
  }
}
