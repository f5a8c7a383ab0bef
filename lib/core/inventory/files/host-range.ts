import { InputError } from '../../model';
import { limitError, LIMITS } from './limits';

const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';

interface Range {
  head: string;
  count: number;
  values(): string[];
  /** With its colon, or empty. */
  stepSuffix: string;
  tail: string;
}

function firstRange(pattern: string): Range {
  const refuse = (why: string): InputError =>
    new InputError({ cause: `the host range in ${pattern} ${why}` });
  const open = pattern.indexOf('[');
  const close = pattern.indexOf(']');
  if (close < open) throw refuse('has no closing ]');
  const bounds = pattern.slice(open + 1, close).split(':');
  if (bounds.length < 2 || bounds.length > 3 || pattern.includes('|')) {
    throw refuse('must be written [first:last] or [first:last:step]');
  }
  const [first, last, stepText = '1'] = [bounds[0] || '0', bounds[1]!, bounds[2]];
  if (!last) throw refuse('has no last value');
  const width = first.length > 1 && first.startsWith('0') ? first.length : 0;
  if (width && width !== last.length) throw refuse('must pad both ends to the same length');

  const alphabetic = LETTERS.includes(first) && LETTERS.includes(last);
  const numbers = alphabetic ? [stepText] : [first, last, stepText];
  if (!numbers.every((text) => /^\s*[-+]?\d{1,15}\s*$/.test(text))) {
    throw refuse('must run from a number to a number, or from a letter to a letter');
  }
  const step = Number(stepText);
  if (step < 1) throw refuse('needs a step of 1 or more');
  const from = alphabetic ? LETTERS.indexOf(first) : Number(first);
  const to = alphabetic ? LETTERS.indexOf(last) : Number(last);
  if (alphabetic && from > to) throw refuse('ends before it begins');
  if ((to - from) / step >= LIMITS.hosts) throw limitError('hosts');

  const count = Math.max(Math.floor((to - from) / step) + 1, 0);
  const spell = (value: number): string =>
    alphabetic ? LETTERS[value]! : String(value).padStart(width, '0');
  const values = (): string[] => Array.from({ length: count }, (_, at) => spell(from + at * step));
  const stepSuffix = bounds[2] ? `:${bounds[2]}` : '';
  return {
    head: pattern.slice(0, open),
    count,
    values,
    stepSuffix,
    tail: pattern.slice(close + 1),
  };
}

function rangesOf(pattern: string): Range[] {
  if (pattern.length > LIMITS.nameLength) throw limitError('nameLength');
  const ranges: Range[] = [];
  for (let rest = pattern; rest.includes('['); rest = ranges.at(-1)!.tail) {
    ranges.push(firstRange(rest));
  }
  return ranges;
}

const hostsIn = (ranges: Range[]): number => ranges.reduce((total, { count }) => total * count, 1);

/** Without making their names. A faulty range counts as one: expanding it says what is wrong. */
export function countHostRange(pattern: string): number {
  try {
    return hostsIn(rangesOf(pattern));
  } catch (error) {
    if (error instanceof InputError) return 1;
    throw error;
  }
}

/** `w[01:03]` gives w01, w02 and w03; a name with no range gives itself. */
export function expandHostRange(pattern: string): string[] {
  const ranges = rangesOf(pattern);
  if (ranges.length === 0) return [pattern];
  if (ranges.some(({ count }) => count === 0)) return [];
  if (hostsIn(ranges) > LIMITS.hosts) throw limitError('hosts');
  return ranges.reduceRight(
    (tails, { head, values }) =>
      values().flatMap((value) => tails.map((tail) => head + value + tail)),
    [ranges.at(-1)!.tail],
  );
}

/** Patterns for the same hosts in the same order, in which each of `apart` stands by itself. */
export function splitHostRange(pattern: string, apart: ReadonlySet<string>): string[] {
  if (!pattern.includes('[')) return [pattern];
  const { head, values, stepSuffix, tail } = firstRange(pattern);
  const pieces: string[] = [];
  let run: string[] = [];
  const endRun = (): void => {
    if (run.length === 1) pieces.push(head + run[0] + tail);
    if (run.length > 1) pieces.push(`${head}[${run[0]}:${run.at(-1)}${stepSuffix}]${tail}`);
    run = [];
  };
  for (const value of values()) {
    const narrowed = head + value + tail;
    if (expandHostRange(narrowed).some((host) => apart.has(host))) {
      endRun();
      pieces.push(...splitHostRange(narrowed, apart));
    } else run.push(value);
  }
  endRun();
  return pieces;
}
