import { RE2JS, RE2JSException } from 're2js';
import type { Value } from '../../../model';
import { unsupported, type Budget } from './operand';
import { asText } from './python';

const ATOM = String.raw`\\[dws]|\\[^\w]|\[\^?(?:\\[dws]|\\[^\w]|[^\\[\]])+\]|[^\\[\]{}()|*+?^$]`;
const PART = new RegExp(
  String.raw`(?:${ATOM})(?:[*+?]|\{\d(?:,\d)?\})?|\((?:\?:)?|\)\??|[|^$]`,
  'gy',
);
const MAX_PATTERN_LENGTH = 200;

/** Compiles only the patterns on which Python and RE2 agree. RE2 never backtracks. */
function compile(pattern: string, subject: string, budget: Budget): RE2JS {
  const isSupported = pattern.length <= MAX_PATTERN_LENGTH && pattern.replace(PART, '') === '';
  if (!isSupported || /[\r\n]/.test(subject)) unsupported('that regular expression');
  budget.spend(10 + (pattern.length * subject.length) / 100);
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    if (error instanceof RE2JSException) unsupported('that regular expression');
    throw error;
  }
}

export function matches(
  subject: Value,
  pattern: Value | undefined,
  anchored: boolean,
  budget: Budget,
): boolean {
  const text = asText(subject, 'a regular expression');
  const matcher = compile(asText(pattern, 'a pattern'), text, budget).matcher(text);
  return anchored ? matcher.lookingAt() : matcher.find();
}

export function replaceMatches(
  subject: string,
  pattern: string,
  replacement: string,
  budget: Budget,
): string {
  const matcher = compile(pattern, subject, budget).matcher(subject);
  const isBadReference = ([, group]: string[]): boolean =>
    !group || Number(group) > matcher.groupCount();
  // After an empty match Python tries the next alternative at the same place; RE2 moves on.
  if (
    pattern.includes('|') ||
    [...replacement.matchAll(/\\([1-9](?!\d))?/g)].some(isBadReference)
  ) {
    unsupported('that replacement');
  }
  let text = '';
  let copied = 0;
  while (matcher.find()) {
    budget.spend(1 + (pattern.length * subject.length) / 1_000);
    budget.spendOnText(replacement.length * (matcher.end() - matcher.start() + 1));
    text += subject.slice(copied, matcher.start());
    text += replacement.replace(
      /\\(\d)/g,
      (_, group: string) => matcher.group(Number(group)) ?? '',
    );
    copied = matcher.end();
  }
  return text + subject.slice(copied);
}
