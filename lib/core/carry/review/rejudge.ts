import { observeCluster, startingFacts } from '../../evidence';
import { describeCluster, findRelease } from '../../inventory';
import type {
  Change,
  ClusterRequest,
  DraftStep,
  EvidenceUse,
  Inventory,
  Plan,
  Step,
} from '../../model';
import { resolveIntent } from '../../operations';
import { judgeTrace, typedTexts } from '../../plan';
import { simulate } from '../../simulate';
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
