import { SHAPES, type Layout } from '../shapes';
import { CLOSED_SITES } from './closed-sites';
import { AS_COLLECTION } from './collection';
import { MAINTENANCE } from './maintenance';
import { MOVES } from './moves';
import { REPLACE_FIRST, type Proof, type Scenario } from './scenario';
import { WRONG } from './wrong';

export type { Proof, Scenario };

const BASELINE: Scenario = {
  name: 'baseline',
  shape: 'stacked',
  ...REPLACE_FIRST,
  isBaseline: true,
};

export const SCENARIOS: Scenario[] = [
  ...MOVES,
  AS_COLLECTION,
  ...CLOSED_SITES,
  ...MAINTENANCE,
  ...WRONG.map((scenario) => ({ ...scenario, carrier: 'hand' as const })),
  BASELINE,
];

export const scenarioNamed = (name: string): Scenario | undefined =>
  SCENARIOS.find((scenario) => scenario.name === name);

export function layoutsOf(scenario: Scenario): { before: Layout; after: Layout } {
  const { controlPlanes, etcd, workers } = scenario.follows
    ? layoutsOf(scenarioNamed(scenario.follows)!).after
    : SHAPES[scenario.shape]!;
  const before = { controlPlanes, etcd, workers };
  return { before, after: { ...before, ...scenario.after } };
}
