import type { Value } from '../../model/value';
import { type Budget, unsupported } from './operand';
import { asText } from './python';

const ATOM = String.raw`\\[dws]|\\[^\w]|\[\^?(?:\\[dws]|\\[^\w]|[^\\[\]])+\]|[^\\[\]{}()|*+?^$]`;
/** Groups are never repeated, so that the cost of backtracking has a bound. */
const PART = new RegExp(String.raw`(?:${ATOM})([*+?]|\{\d(?:,\d)?\})?|\((?:\?:)?|[)|^$]`, 'gy');
const TRIES_PER_STEP = 2_000;

/** Compiles the patterns on which Python and JavaScript agree, charging for their worst case. */
function compile(pattern: string, subject: string, flags: string, budget: Budget): RegExp {
  const parts = [...pattern.matchAll(PART)];
  if (parts.map(([text]) => text).join('') !== pattern || /[\r\n]/.test(subject)) {
    unsupported('that regular expression');
  }
  let tries = (subject.length + 1) * parts.length;
  let openRepeats = 0;
  for (const [text, repeat] of parts) {
    if (repeat === '*' || repeat === '+') tries *= subject.length / ++openRepeats + 1;
    else if (repeat?.includes(',')) tries *= 10;
    else if (repeat === '?' || text === '|') tries *= 2;
  }
  budget.spend(tries / TRIES_PER_STEP);
  try {
    return new RegExp(pattern, flags);
  } catch {
    return unsupported('that regular expression');
  }
}

export function matches(
  subject: Value,
  pattern: Value | undefined,
  anchored: boolean,
  budget: Budget,
): boolean {
  const text = asText(subject, 'a regular expression');
  return compile(asText(pattern, 'a pattern'), text, anchored ? 'y' : '', budget).test(text);
}

export function replaceMatches(
  subject: string,
  pattern: string,
  replacement: string,
  budget: Budget,
): string {
  // After an empty match Python tries the next alternative at the same place; JavaScript moves on.
  if (/\\(?![1-9](?!\d))/.test(replacement) || pattern.includes('|'))
    unsupported('that replacement');
  const regex = compile(pattern, subject, 'g', budget);
  const groupCount = new RegExp(`${pattern}|`).exec('')!.length - 1;
  for (const [, group] of replacement.matchAll(/\\(\d)/g)) {
    if (Number(group) > groupCount) unsupported('that replacement');
  }
  return subject.replace(regex, (...groups: string[]) => {
    budget.spendOnText(replacement.length * (groups[0]!.length + 1));
    return replacement.replace(/\\(\d)/g, (_, group: string) => groups[Number(group)] ?? '');
  });
}
