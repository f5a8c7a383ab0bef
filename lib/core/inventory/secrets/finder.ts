// Finds known values in any text, without wrecking it where a password is short or a common word.
import { kubesprayWords } from './known-variables';
import { MASK } from './names';

/** Anything shorter would be found all over a log, which would give it away. */
const SHORTEST = 4;
/** Shorter numbers are ports, counts and years. */
const SHORTEST_NUMBER = 6;
/** A shorter value is hidden only where it is a word of its own. */
const FOUND_INSIDE_WORDS = 8;
const SHORTEST_LINE = 16;

const PRINTED_BY_RUNS = `
  root test ubuntu debian centos rocky vagrant linux kubespray ready notready healthy unhealthy
  started running pending failed fatal changed skipped skipping unreachable rescued ignored error
  warning success done play task recap worker member learner leader drained cordoned uncordoned`;

let commonWords: ReadonlySet<string> | undefined;

function isDistinctive(text: string): boolean {
  commonWords ??= new Set([...kubesprayWords(), ...PRINTED_BY_RUNS.trim().split(/\s+/)]);
  if (text.length < (/^[\d.]+$/.test(text) ? SHORTEST_NUMBER : SHORTEST)) return false;
  return /[\p{L}\d]/u.test(text) && !commonWords.has(text.toLowerCase());
}

function base64Of(text: string): string {
  return btoa(
    Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''),
  );
}

/** As programs print it: plain, in JSON, in YAML's quotes, in a URL, and in a Kubernetes Secret. */
function spellingsOf(value: string): string[] {
  const lines = value.split(/\r?\n/).map((line) => line.trim());
  if (lines.length > 1)
    return lines.filter((line) => line.length >= SHORTEST_LINE && !/\s/.test(line));
  const inUrl = encodeURIComponent(value.replace(/\p{Cs}/gu, ''));
  const escaped = [JSON.stringify(value).slice(1, -1), value.replaceAll("'", "''"), inUrl];
  return [value, ...escaped, base64Of(value)];
}

function keyAt(text: string, start: number): number {
  let key = 0;
  for (let at = start; at < start + SHORTEST; at++) key = (key << 7) ^ text.charCodeAt(at);
  return key;
}

function standsAlone(text: string, start: number, end: number): boolean {
  // In JSON, a line begins after "\n".
  const before = text.slice(Math.max(0, start - 2), start);
  return !/(?<!\\)[a-z\d]$/i.test(before) && !/[a-z\d]/i.test(text[end] ?? '');
}

/** One pass over a text, however many hosts have a password of their own. */
export class ValueFinder {
  /** Spellings by their first characters. */
  private readonly byStart = new Map<number, string[]>();

  constructor(values: Iterable<string>) {
    for (const spelling of new Set([...values].filter(isDistinctive).flatMap(spellingsOf))) {
      const key = keyAt(spelling, 0);
      if (!this.byStart.has(key)) this.byStart.set(key, []);
      this.byStart.get(key)!.push(spelling);
    }
  }

  mask(text: string): string {
    if (this.byStart.size === 0) return text;
    let [masked, copied] = ['', 0];
    for (let start = 0; start + SHORTEST <= text.length; start++) {
      const end = this.endOfValueAt(text, start);
      if (end <= Math.max(start, copied)) continue;
      // Two secrets that overlap share one mask.
      if (start >= copied) masked += text.slice(copied, start) + MASK;
      copied = end;
    }
    return masked + text.slice(copied);
  }

  private endOfValueAt(text: string, start: number): number {
    let longest = start;
    for (const value of this.byStart.get(keyAt(text, start)) ?? []) {
      const end = start + value.length;
      if (end <= longest || !text.startsWith(value, start)) continue;
      if (value.length >= FOUND_INSIDE_WORDS || standsAlone(text, start, end)) longest = end;
    }
    return longest;
  }
}
