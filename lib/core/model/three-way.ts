// Carries an author's edit of a text over to a newer version of that text.
import { diffArrays } from 'diff';

/** Puts `pieces` in place of the original's pieces from `start` up to `end`. */
interface Splice {
  start: number;
  end: number;
  pieces: string[];
}

/** Past this a text has been rewritten, and the search would take too long. */
const MOST_EDITS = 4_000;

function splicesOf(original: string[], changed: string[]): Splice[] {
  const parts = diffArrays(original, changed, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ start: 0, end: original.length, pieces: changed }];
  const splices: Splice[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      if (splices.at(-1)?.end !== at) splices.push({ start: at, end, pieces: [] });
      const splice = splices.at(-1)!;
      splice.end = end;
      if (added) splice.pieces = value;
    }
    at = end;
  }
  return splices;
}

/** Undefined where both changed the same pieces. Of two insertions, the author's comes second. */
function merge(original: string[], edited: string[], newer: string[]): string[] | undefined {
  const both = [...splicesOf(original, newer), ...splicesOf(original, edited)];
  const distinct = new Map(both.map((splice) => [JSON.stringify(splice), splice]));
  const splices = [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end);
  const merged: string[][] = [];
  let at = 0;
  for (const { start, end, pieces } of splices) {
    if (start < at) return undefined;
    merged.push(original.slice(at, start), pieces);
    at = end;
  }
  return [...merged, original.slice(at)].flat();
}

type Versions = Record<'original' | 'edited' | 'newer', string>;

export function mergeWords({ original, edited, newer }: Versions): string | undefined {
  const words = (text: string): string[] => text.match(/\s+|\S+/g) ?? [];
  return merge(words(original), words(edited), words(newer))?.join('');
}

/** A browser's text field changes line ends, so they count for nothing. The result has `newer`'s. */
export function mergeLines({ original, edited, newer }: Versions): string | undefined {
  const lines = (text: string): string[] => text.replace(/\r?\n$/, '').split(/\r?\n/);
  const lineEnd = /\r?\n/.exec(newer)?.[0] ?? '\n';
  const merged = merge(lines(original), lines(edited), lines(newer));
  return merged && merged.join(lineEnd) + (newer.endsWith('\n') ? lineEnd : '');
}
