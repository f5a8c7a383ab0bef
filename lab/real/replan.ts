// Sets a record beside what today's Quorate would plan for the same cluster and change.
import type { Plan } from '@/lib/core/model';
import { buildPlan, parseChange } from '@/lib/core/plan';
import { inventoryFrom } from '@/test/inventory';
import { HOSTS_FILE } from './controller';
import { recordedSteps, type LabRecord, type RecordedStep } from './record';

export function replan({ inventory, tag, scenario, change }: LabRecord): Plan {
  return buildPlan({
    inventory: inventoryFrom({ 'hosts.ini': inventory['hosts.ini']!, ...inventory }),
    tag,
    inventoryPath: HOSTS_FILE,
    change: parseChange({ title: scenario, ...change }),
  }).plan;
}

function changes(steps: RecordedStep[]): string {
  const changing = steps.filter(({ kind }) => kind !== 'check' && kind !== 'manual');
  return JSON.stringify(changing.map(({ on, command }) => [on, command]));
}

/** The commands and edits that change the cluster are no longer those that ran. */
export function isOutdated(record: LabRecord, plan: Plan): boolean {
  return changes(record.steps) !== changes(recordedSteps(plan, []));
}
