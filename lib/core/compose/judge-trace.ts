import { findDrift } from '../evidence/drift';
import { forecastDrains } from '../evidence/forecast';
import { findMends } from '../evidence/mends';
import type { DraftStep } from '../model/draft-step';
import type { Judgement } from '../model/finding';
import { RULES } from '../rules/catalogue';
import { judge } from '../rules/engine';
import type { PlanContext, StepCommand } from '../rules/rule';

function commandsOf(steps: readonly DraftStep[]): StepCommand[] {
  return steps.flatMap((step, index) => {
    if (step.kind !== 'command' && step.kind !== 'check') return [];
    const hosts = step.where.on === 'hosts' ? step.where.hosts : undefined;
    return [{ step: { id: step.id, number: index + 1 }, hosts, text: step.command }];
  });
}

/** Sets the trace beside the evidence, and lets every rule judge the two. */
export function judgeTrace(
  given: Omit<PlanContext, 'drift' | 'forecast' | 'mends' | 'commands'>,
  steps: readonly DraftStep[],
): { judgement: Judgement; context: PlanContext } {
  const { cluster, live, trace, down } = given;
  const context = {
    ...given,
    drift: findDrift(cluster, live),
    forecast: forecastDrains(cluster, live, trace, down),
    mends: findMends(steps),
    commands: commandsOf(steps),
  };
  return { judgement: judge(RULES, context), context };
}
