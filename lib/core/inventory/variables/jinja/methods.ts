import type { Value } from '../../../model';
import { wrongType, type Budget, type Operand } from './operand';
import { plugins } from './plugin';
import { areEqual, asText, keysOf, textKey } from './python';

export function splitText(subject: Value, [separator]: Value[]): string[] {
  const text = asText(subject, 'split');
  if (separator === undefined) return text.split(/\s+/).filter(Boolean);
  return text.split(asText(separator, 'split') || wrongType('split'));
}

export function replaceText(text: string, [from, to]: Value[], budget: Budget): string {
  const parts = text.split(asText(from, 'replace') || wrongType('replace'));
  return joinText(parts, asText(to, 'replace'), budget);
}

export function joinText(parts: string[], separator: string, budget: Budget): string {
  budget.spendOnText(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

export function asMapping(value: Value | undefined, what: string): Map<string, Value> {
  return value instanceof Map ? value : wrongType(what);
}

export function asList(value: Value | undefined, what: string): Value[] {
  return Array.isArray(value) ? value : wrongType(what);
}

export const METHODS = plugins<Operand>({
  split: [0, 1, splitText],
  lower: [0, 0, (text) => asText(text, 'lower').toLowerCase()],
  upper: [0, 0, (text) => asText(text, 'upper').toUpperCase()],
  strip: [0, 0, (text) => asText(text, 'strip').trim()],
  replace: [2, 2, (text, args, budget) => replaceText(asText(text, 'replace'), args, budget)],
  startswith: [
    1,
    1,
    (text, [start]) => asText(text, 'startswith').startsWith(asText(start, 'startswith')),
  ],
  endswith: [1, 1, (text, [end]) => asText(text, 'endswith').endsWith(asText(end, 'endswith'))],
  join: [
    1,
    1,
    (separator, [items], budget) => {
      const parts = asList(items, 'join').map((item) => asText(item, 'join'));
      return joinText(parts, asText(separator, 'join'), budget);
    },
  ],
  keys: [0, 0, (mapping) => keysOf(asMapping(mapping, 'keys'))],
  values: [0, 0, (mapping) => [...asMapping(mapping, 'values').values()]],
  get: [
    1,
    2,
    (mapping, [key, fallback = null]) => {
      const value = asMapping(mapping, 'get').get(textKey(key));
      return value === undefined ? fallback : value;
    },
  ],
  index: [
    1,
    1,
    (items, [wanted]) => {
      const position = asList(items, 'index').findIndex((item) => areEqual(item, wanted!));
      return position < 0 ? wrongType('index') : position;
    },
  ],
});
