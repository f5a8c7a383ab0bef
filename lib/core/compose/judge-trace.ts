import { findDrift } from '../evidence/drift';
import { forecastDrains } from '../evidence/forecast';
import type { Judgement } from '../model/finding';
import { RULES } from '../rules/catalogue';
import { judge } from '../rules/engine';
import { findRepairs } from '../rules/repairs';
import type { PlanContext } from '../rules/rule';

/** Sets the trace beside the evidence, and lets every rule judge the two. */
export function judgeTrace(given: Omit<PlanContext, 'drift' | 'forecast' | 'repairs'>): {
  judgement: Judgement;
  context: PlanContext;
} {
  const { cluster, live, trace, down } = given;
  const context = {
    ...given,
    drift: findDrift(cluster, live),
    forecast: forecastDrains(cluster, live, trace, down),
    repairs: findRepairs(trace),
  };
  return { judgement: judge(RULES, context), context };
}
