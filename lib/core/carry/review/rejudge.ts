import type {
  Change,
  ClusterRequest,
  DraftStep,
  EvidenceUse,
  Inventory,
  Plan,
  Step,
} from '../../model';
import { judgeTrace, startOf, typedTexts } from '../../plan';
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
  const start = startOf(request, stored.change);
  const steps = storedSteps(stored, request.inventory);
  // Which steps the author left out is not stored, and no evidence changes it.
  const omitted: Step[] = [];
  const trace = simulate(start, steps);
  const { judgement, context } = judgeTrace({
    ...start,
    inventoryPath: stored.plan.inventory.path,
    trace,
    omitted,
    windowEnd: stored.plan.window?.end,
    typed: [...typedTexts(stored.change), ...start.intent.typed],
  });
  return { findings: judgement.findings, drainForecast: context.forecast, uses: start.live.uses };
}
