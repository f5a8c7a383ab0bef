// How much an input stands for, found without expanding it.
import { countHostRange } from './host-range';
import { limitError, LIMITS, spend } from './limits';

const containerWeights = new WeakMap<object, number>();

/** The values in parsed YAML or JSON. Long text counts as many, and a shared part each time. */
export function weightOf(value: unknown): number {
  if (typeof value === 'string') return 1 + (value.length >> 5);
  if (typeof value !== 'object' || value === null) return 1;
  let weight = containerWeights.get(value);
  if (weight === undefined) {
    weight = 1;
    for (const item of value instanceof Map ? value.values() : Object.values(value)) {
      weight += weightOf(item);
    }
    containerWeights.set(value, weight);
  }
  return weight;
}

/** A comma, an opening bracket, a list in a list, or a line end after none of those. */
const END_OF_ITEM = /[,[{][ \t\r]*\n?|-[ \t](?=[ \t]*- )|\r\n?|\n/g;

/** Call it before parsing a file. */
export function spendOnItems(text: string, file: string): void {
  let items = 0;
  END_OF_ITEM.lastIndex = 0;
  while (items <= LIMITS.items && END_OF_ITEM.test(text)) items++;
  spend('items', items, { file });
}

const LINE = /[^\r\n]+/g;
const RANGES = /(?:\[\w*:\w+(?::\d+)?\][\w.-]*)+/;

/** For the host lists and hosts files that one change holds. A range counts as a line for each host. */
export function refuseTooManyLines(texts: readonly string[]): void {
  let lines = 0;
  for (const text of texts) {
    for (const [line] of text.matchAll(LINE)) {
      const ranges = RANGES.exec(line.slice(0, LIMITS.nameLength))?.[0];
      lines += ranges ? countHostRange(ranges) : 1;
      if (lines > LIMITS.changeLines) throw limitError('changeLines');
    }
  }
}
