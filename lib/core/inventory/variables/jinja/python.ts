// Python's own rules for truth, equality, order and text, on settled values.
import { Float, type Value } from '../../../model';
import { unsupported, wrongType } from './operand';

export function isTruthy(value: Value): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return value.size > 0;
  if (value instanceof Float) return value.value !== 0;
  return Boolean(value);
}

/** Ansible's `bool` filter. */
export function toBoolean(value: Value): boolean {
  if (typeof value === 'string') return ['yes', 'on', 'true', '1'].includes(value.toLowerCase());
  return numberIn(value) === 1;
}

/** Booleans count as 0 and 1. */
export function numberIn(value: Value): number | undefined {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  return value instanceof Float ? value.value : undefined;
}

export function checkedInteger(value: number): number {
  if (!Number.isSafeInteger(value)) unsupported('a very large number');
  return value === 0 ? 0 : value;
}

export function areEqual(left: Value, right: Value): boolean {
  if (typeof left === 'string' || typeof right === 'string') return left === right;
  if (typeof left === 'bigint' || typeof right === 'bigint') unsupported('a very large number');
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, i) => areEqual(item, right[i]!));
  }
  if (left instanceof Map && right instanceof Map) {
    const matches = ([key, item]: [string, Value]): boolean =>
      right.has(key) && areEqual(item, right.get(key)!);
    return left.size === right.size && [...left].every(matches);
  }
  const number = numberIn(left);
  return number === undefined ? left === right : number === numberIn(right);
}

export function compare(left: Value, right: Value): number {
  if (typeof left === 'string' && typeof right === 'string') {
    return Number(asText(left, 'ordering') > asText(right, 'ordering')) - Number(left < right);
  }
  return (numberIn(left) ?? wrongType('ordering')) - (numberIn(right) ?? wrongType('ordering'));
}

export function contains(container: Value, item: Value): boolean {
  if (Array.isArray(container)) return container.some((member) => areEqual(member, item));
  if (typeof item !== 'string') wrongType('"in"');
  if (container instanceof Map) return container.has(textKey(item));
  return typeof container === 'string' ? container.includes(item) : wrongType('"in"');
}

/** Python's `str()`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value instanceof Float) return floatText(value.value);
  if (Array.isArray(value)) return `[${value.map(represent).join(', ')}]`;
  if (value instanceof Map) {
    const entries = keysOf(value).map((key) => `${represent(key)}: ${represent(value.get(key)!)}`);
    return `{${entries.join(', ')}}`;
  }
  return typeof value === 'object' ? wrongType('text') : String(value);
}

function represent(value: Value): string {
  if (typeof value !== 'string') return toText(value);
  return /[^ -~]|['\\]/.test(value) ? unsupported('a list printed as text') : `'${value}'`;
}

function floatText(value: number): string {
  const size = Math.abs(value);
  const isPlain = Object.is(value, 0) || (size >= 1e-4 && size < 1e16);
  if (!isPlain) unsupported('a number in exponent form');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** Beyond ASCII, Python and JavaScript disagree on case, white space and length. */
export function asText(value: Value | undefined, what: string): string {
  if (typeof value !== 'string') wrongType(what);
  return /[^ -~\t\n\r]/.test(value) ? unsupported(`${what} on text that is not ASCII`) : value;
}

export function asInteger(value: Value | undefined, what: string): number {
  return typeof value === 'number' ? value : wrongType(what);
}

/** Keys are held as text, so the number 1 or the boolean true could not be told from its spelling. */
export function textKey(key: Value | undefined): string {
  const isText = typeof key === 'string' && !/^(-?\d+|true|false|null)$/.test(key);
  return isText ? key : unsupported('a key that may not be text');
}

export function keysOf(mapping: Map<string, Value>): string[] {
  return [...mapping.keys()].map(textKey);
}

/** What a `for` loop would go through. */
export function asItems(value: Value | undefined, what: string): Value[] {
  if (Array.isArray(value)) return value;
  return value instanceof Map ? keysOf(value) : [...asText(value, what)];
}

export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (value instanceof Float) return 'float';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Map) return 'dict';
  if (typeof value === 'boolean') return 'bool';
  return typeof value === 'string' ? 'str' : 'int';
}
