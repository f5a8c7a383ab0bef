export { RULE_CATALOGUE, RULES } from './catalogue';
export { judge } from './engine';
export { EVIDENCE_RULES } from './evidence';
export { findRepairs } from './repairs';
export type { PlanContext, RuleDescription } from './rule';
