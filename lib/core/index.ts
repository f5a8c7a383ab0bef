export { buildPlan, buildUnsealedPlan, type UnsealedResult } from './compose/build-plan';
export { checkCluster } from './compose/check-cluster';
export { parseChange } from './compose/parse-change';
export { RULE_CATALOGUE } from './rules/catalogue';
export type { RuleDescription } from './rules/rule';
export { checkProcedure } from './procedure';
export * from './evidence';
