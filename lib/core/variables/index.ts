export { type ExtraVars, parseExtraVars } from './extra-vars';
export { runView } from './run-view';
export { booleanVar, isSetByUser, isUndefinedVar, nodeAddress, stringVar, valueVar } from './typed';
