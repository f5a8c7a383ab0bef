export { type ExtraVars, parseExtraVars } from './extra-vars';
export { runView } from './run-view';
export { booleanVar, isSetByUser, isUndefinedVar, nodeAddress, stringVar, valueVar } from './typed';
export {
  type ExplainedAssignment,
  explainVariable,
  listVariables,
  type VariableExplanation,
} from './explain';
export { mirrorProbes, type MirrorProbe } from './mirrors';
