import type { Change, Inventory, PlanRequest, PlanResult } from '../../model';
import { buildUnsealedPlan } from '../build-plan';
import { sealPlan } from '../file';

const LONGEST_TITLE = 200;
const UNTITLED = 'Edit the inventory';

export interface TargetRequest extends Omit<PlanRequest, 'change'> {
  target: Inventory;
  /** Without one, the plan is named after what it does. */
  change?: Change;
}

/** Plans the way from one inventory to another. */
export function buildPlanTo({ change, ...request }: TargetRequest): PlanResult {
  const { plan, ...result } = buildUnsealedPlan({
    ...request,
    change: change ?? { title: UNTITLED },
  });
  const told = plan.summary.join(' ').replace(/\.$/, '');
  const isFit = !change && told !== '' && told.length <= LONGEST_TITLE;
  return { ...result, plan: sealPlan(isFit ? { ...plan, title: told } : plan) };
}
