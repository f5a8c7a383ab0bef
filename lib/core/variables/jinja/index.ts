export type { Scope } from './evaluate';
export {
  Budget,
  Hidden,
  LazyMap,
  LimitReached,
  orUnknown,
  settle,
  Undefined,
  Unknown,
} from './operand';
export type { Operand } from './operand';
export { isTemplate } from './parse-template';
export { compareVersions } from './predicates';
export { isTruthy, toBoolean, toText } from './python';
export { renderValue } from './render';
