import ipaddr from 'ipaddr.js';
import { Float, type Value } from '../../../model';
import { asList, asMapping, joinText, replaceText, splitText } from './methods';
import { unsupported, wrongType, type Budget, type Operand } from './operand';
import { formatText, itemOf } from './operators';
import { plugins } from './plugin';
import {
  areEqual,
  asItems,
  asText,
  checkedInteger,
  compare,
  numberIn,
  textKey,
  toBoolean,
  toText,
  typeName,
} from './python';
import { replaceMatches } from './regex';

function toInteger(value: Value, [fallback = 0]: Value[]): Value {
  const number = numberIn(value);
  if (number !== undefined) return checkedInteger(Math.trunc(number));
  if (value === null) return fallback;
  const text = asText(value, 'int').trim();
  if (/^[-+]?\d+(\.\d+)?$/.test(text)) return checkedInteger(Math.trunc(Number(text)));
  const pythonMightRead = /^[-+]?([\d_.]+(e[-+]?[\d_]+)?|inf(inity)?|nan)$/i.test(text);
  return pythonMightRead ? wrongType('int') : fallback;
}

function toFloat(value: Value): Value {
  const isDecimal = typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value);
  return new Float(isDecimal ? Number(value) : (numberIn(value) ?? wrongType('float')));
}

function flatten(items: Value[]): Value[] {
  const kept = items.filter((item) => item !== null && item !== 'None' && item !== 'null');
  return kept.flatMap((item) => (Array.isArray(item) ? flatten(item) : [item]));
}

/** `sort`, `min`, `max` and `unique` ignore case. */
function folded(value: Value): Value {
  return typeof value === 'string' ? asText(value, 'ordering').toLowerCase() : value;
}

function sorted(value: Value, direction: number): Value[] {
  return asList(value, 'sort').toSorted((a, b) => direction * compare(folded(a), folded(b)));
}

function unique(value: Value, _args: Value[], budget: Budget): Value[] {
  const kept: Value[] = [];
  const keys: Value[] = [];
  for (const item of asList(value, 'unique')) {
    if (item !== null && typeof item === 'object') wrongType('unique');
    budget.spend(kept.length / 100);
    const key = folded(item);
    if (keys.some((seen) => areEqual(seen, key))) continue;
    keys.push(key);
    kept.push(item);
  }
  return kept;
}

function wrapAddress(value: Value): string {
  const text = asText(value, 'ipwrap');
  if (!text.includes(':')) return /^\d*$|\//.test(text) ? wrongType('ipwrap') : text;
  const isCanonical = ipaddr.IPv6.isValid(text) && ipaddr.parse(text).toString() === text;
  return isCanonical ? `[${text}]` : unsupported('ipwrap on that address');
}

function entryList(value: Value): Value[] {
  return [...asMapping(value, 'dict2items')].map(
    ([key, item]) => new Map(Object.entries({ key: textKey(key), value: item })),
  );
}

/** Filters that need their whole input to be known. */
export const VALUE_FILTERS = plugins<Operand>({
  bool: [0, 0, toBoolean],
  int: [0, 1, toInteger],
  float: [0, 0, toFloat],
  string: [0, 0, toText],
  type_debug: [0, 0, typeName],
  mandatory: [0, 1, (value) => value],
  lower: [0, 0, (value) => asText(toText(value), 'lower').toLowerCase()],
  upper: [0, 0, (value) => asText(toText(value), 'upper').toUpperCase()],
  trim: [0, 0, (value) => asText(toText(value), 'trim').trim()],
  split: [0, 1, splitText],
  replace: [2, 2, (value, args, budget) => replaceText(toText(value), args, budget)],
  format: [1, 20, (value, args, budget) => formatText(asText(value, 'format'), args, budget)],
  basename: [0, 0, (value) => asText(value, 'basename').split('/').at(-1)!],
  regex_replace: [
    1,
    2,
    (value, [pattern, replacement = ''], budget) => {
      const text = (part: Value | undefined): string => asText(part, 'regex_replace');
      return replaceMatches(text(value), text(pattern), text(replacement), budget);
    },
  ],
  join: [
    0,
    1,
    (value, [separator = ''], budget) =>
      joinText(asItems(value, 'join').map(toText), toText(separator), budget),
  ],
  'length count': [0, 0, (value) => asItems(value, 'length').length],
  list: [0, 0, (value) => asItems(value, 'list')],
  first: [0, 0, (value) => itemOf(asItems(value, 'first'), 0)],
  last: [0, 0, (value) => itemOf(asList(value, 'last'), -1)],
  sort: [0, 0, (value) => sorted(value, 1)],
  min: [0, 0, (value) => itemOf(sorted(value, 1), 0)],
  max: [0, 0, (value) => itemOf(sorted(value, -1), 0)],
  unique: [0, 0, unique],
  flatten: [0, 0, (value) => flatten(asList(value, 'flatten'))],
  dict2items: [0, 0, entryList],
  combine: [
    1,
    20,
    (value, others) =>
      new Map([value, ...others].flatMap((each) => [...asMapping(each, 'combine')])),
  ],
  'ansible.utils.ipwrap': [0, 0, wrapAddress],
});
