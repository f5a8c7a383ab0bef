import { describeCluster } from '../cluster';
import { typedTexts } from '../compose/build-plan';
import { judgeTrace } from '../compose/judge-trace';
import { observeCluster } from '../evidence/live';
import { startingFacts } from '../evidence/live/starting-facts';
import { resolveIntent } from '../intent';
import type { Change } from '../model/change';
import type { DraftStep } from '../model/draft-step';
import type { EvidenceUse } from '../model/evidence';
import type { Inventory } from '../model/inventory';
import type { Plan, Step } from '../model/plan';
import type { ClusterRequest } from '../model/request';
import { findRelease } from '../releases';
import { simulate } from '../simulator';
import type { Judged } from './finding-meaning';

/** A submitted plan, with the parts that its own text masks or leaves out. */
export interface StoredPlan {
  plan: Plan;
  change: Change;
  /** After each inventory step, by step `id`. */
  inventories: ReadonlyMap<string, Inventory>;
}

function storedSteps({ plan, inventories }: StoredPlan, start: Inventory): DraftStep[] {
  let inventory = start;
  return plan.steps.map((step): DraftStep => {
    if (step.kind === 'inventory') {
      const before = inventory;
      inventory = inventories.get(step.id)!;
      return { ...step, before, after: inventory };
    }
    return step;
  });
}

/** Judges the steps that were approved, never those that the planner would write today. */
export function rejudge(
  stored: StoredPlan,
  request: ClusterRequest,
): Judged & { uses: EvidenceUse[] } {
  const { inventory, tag, treatAs } = request;
  const cluster = describeCluster(inventory, findRelease(tag, treatAs));
  const statedDown = [...new Set(stored.change.unreachable)];
  const live = observeCluster(cluster, request);
  const { state } = stored.change;
  const start = { cluster, state, ...startingFacts(live, statedDown) };
  const intent = resolveIntent(cluster, stored.change, start.down, start.unjoined);
  const steps = storedSteps(stored, inventory);
  // Which steps the author left out is not stored, and no evidence changes it.
  const omitted: Step[] = [];
  const trace = simulate(start, steps);
  const { judgement, context } = judgeTrace({
    ...{ cluster, tag, inventoryPath: stored.plan.inventory.path, down: start.down, statedDown },
    ...{ state, intent, trace, live, omitted, typed: typedTexts(stored.change) },
  });
  return { findings: judgement.findings, drainForecast: context.forecast, uses: live.uses };
}
