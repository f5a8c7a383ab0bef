import { findDrift, forecastDrains } from '../evidence';
import type { Judgement } from '../model';
import { findRepairs, judge, RULES, type PlanContext } from '../rules';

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
