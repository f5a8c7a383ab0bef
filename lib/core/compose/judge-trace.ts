import { findDrift } from '../evidence/drift';
import { forecastDrains } from '../evidence/forecast';
import { findMends } from '../evidence/mends';
import type { DraftStep } from '../model/draft-step';
import type { Judgement } from '../model/finding';
import { RULES } from '../rules/catalogue';
import { judge } from '../rules/engine';
import type { PlanContext } from '../rules/rule';

/** Sets the trace beside the evidence, and lets every rule judge the two. */
export function judgeTrace(
  given: Omit<PlanContext, 'drift' | 'forecast' | 'mends'>,
  steps: readonly DraftStep[],
): { judgement: Judgement; context: PlanContext } {
  const { cluster, live, trace, down } = given;
  const context = {
    ...given,
    drift: findDrift(cluster, live),
    forecast: forecastDrains(cluster, live, trace, down),
    mends: findMends(steps),
  };
  return { judgement: judge(RULES, context), context };
}
