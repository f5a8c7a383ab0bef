import { Float, type Value } from '../../../model';
import {
  LazyMap,
  obstacle,
  Undefined,
  Unknown,
  unsupported,
  wrongType,
  type Budget,
  type Operand,
} from './operand';
import {
  areEqual,
  asInteger,
  asText,
  checkedInteger,
  compare,
  contains,
  numberIn,
  textKey,
  toText,
} from './python';

export const COMPARISONS = new Map<string, (left: Value, right: Value) => boolean>([
  ['==', areEqual],
  ['!=', (left, right) => !areEqual(left, right)],
  ['<', (left, right) => compare(left, right) < 0],
  ['<=', (left, right) => compare(left, right) <= 0],
  ['>', (left, right) => compare(left, right) > 0],
  ['>=', (left, right) => compare(left, right) >= 0],
  ['in', (left, right) => contains(right, left)],
]);

/** Python finds these on a dict before it looks for a key of the same name. */
const DICT_METHODS =
  /^(_.*|clear|copy|fromkeys|get|items|keys|pop|popitem|setdefault|update|values)$/;

export function applyOperator(operator: string, left: Value, right: Value, budget: Budget): Value {
  const comparison = COMPARISONS.get(operator);
  if (comparison) return comparison(left, right);
  if (operator === '~') return toText(left) + toText(right);
  if (operator === '+' && typeof left === 'string' && typeof right === 'string')
    return left + right;
  if (operator === '+' && Array.isArray(left) && Array.isArray(right)) return [...left, ...right];
  if (operator === '%' && typeof left === 'string' && typeof right !== 'object') {
    return formatText(left, [right], budget);
  }
  return calculate(operator, left, right);
}

function calculate(operator: string, left: Value, right: Value): Value {
  const a = numberIn(left) ?? wrongType(`"${operator}"`);
  const b = numberIn(right) ?? wrongType(`"${operator}"`);
  const isFloat = left instanceof Float || right instanceof Float;
  const typed = (result: number): Value => (isFloat ? new Float(result) : checkedInteger(result));
  if (operator === '+') return typed(a + b);
  if (operator === '-') return typed(a - b);
  if (operator === '*') return typed(a * b);
  if (operator !== '**' && b === 0) unsupported('a division by zero');
  if (operator === '/') return new Float(a / b);
  if (isFloat) wrongType(`"${operator}"`);
  if (operator === '**') return a < 0 || b < 0 ? wrongType('"**"') : typed(a ** b);
  const remainder = a % b !== 0 && a < 0 !== b < 0 ? (a % b) + b : a % b;
  return typed(operator === '%' ? remainder : checkedInteger(a - remainder) / b);
}

/** `%s`, `%d` and `%03d`. */
export function formatText(pattern: string, values: Value[], budget: Budget): string {
  let used = 0;
  const text = pattern.replace(/%(?:0(\d)d|[sd%])?/g, (field, width?: string) => {
    if (field === '%%') return '%';
    const value = values[used++];
    if (field === '%' || value === undefined) unsupported('that text format');
    const digits = field === '%s' ? toText(value) : String(asInteger(value, '%d'));
    if (width && digits.startsWith('-')) unsupported('that text format');
    budget.spendOnText(digits.length);
    return digits.padStart(Number(width ?? 0), '0');
  });
  return used === values.length ? text : unsupported('that text format');
}

export function itemOf(container: Operand, key: Value): Operand {
  if (container instanceof Undefined) return container;
  if (container instanceof Unknown) return new Unknown(container.reason);
  if (container instanceof LazyMap) return container.get(asText(key, 'a host or variable name'));
  const problem = obstacle(container);
  if (problem) return problem;

  let item: Operand | undefined;
  if (container instanceof Map) {
    item = container.get(textKey(key));
    if (item === undefined && DICT_METHODS.test(textKey(key))) unsupported('a method as a value');
  } else if (container !== null) {
    const items = Array.isArray(container) ? container : asText(container as Value, 'an index');
    item = items.at(asInteger(key, 'an index'));
  }
  return item === undefined ? new Undefined('a missing key or index') : item;
}

export function attributeOf(container: Operand, name: string): Operand {
  if (DICT_METHODS.test(name)) unsupported('a method as a value');
  return itemOf(container, name);
}
