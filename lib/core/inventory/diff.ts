import { diffArrays, type ChangeObject } from 'diff';
import type { InventorySource, SourceFile } from '../model/source';
import type { Inventory } from '../model/inventory';
import { maskText, type Audience } from '../secrets';
import { cached } from './collections';
import { compareText } from './paths';

export interface InventoryDiff {
  patch: string;
  /** A secret or an unprintable encoding had to be hidden, so the patch is for reading only. */
  masked: boolean;
}

interface Row {
  sign: ' ' | '-' | '+';
  /** With its line end, if it has one. */
  text: string;
  shown: string;
}

/** As git sees them, and as they may be shown. */
interface Lines {
  real: string[];
  shown: string[];
}

type Part = Pick<ChangeObject<unknown>, 'added' | 'removed' | 'count'>;

const CONTEXT = 3;
const MARGIN = 50;
const FEW_EDITS = 20;
const MOST_EDITS = 2_000;
const NO_LINES = { real: [], shown: [] };

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const linesOf = cached((file: SourceFile): Lines => {
  const mark = file.encoding === 'utf-8-bom' ? '\ufeff' : '';
  const masked = maskText(file.text);
  // A patch travels as UTF-8, so it cannot quote the bytes of another code page.
  const shown = file.encoding === 'latin1' ? masked.replace(/[^\0-\x7f]/g, '?') : masked;
  const real = splitLines(mark + file.text);
  return { real, shown: shown === file.text ? real : splitLines(mark + shown) };
});

function pairsIn(parts: readonly Part[]): [number, number][] {
  const pairs: [number, number][] = [];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count; step++) {
      if (!added && !removed) pairs.push([i, j]);
      if (!added) i++;
      if (!removed) j++;
    }
  }
  return pairs;
}

/** Pairs of equal lines, in order. */
function commonLines(before: string[], after: string[]): [number, number][] {
  // Given a comparator, the library does not index every line first.
  const comparator = (left: string, right: string): boolean => left === right;
  const quick = diffArrays(before, after, { comparator, maxEditLength: FEW_EDITS });
  if (quick) return pairsIn(quick);

  // Lines that only one side has are kept out of the slow search.
  const shared = (lines: string[], others: ReadonlySet<string>): number[] =>
    [...lines.keys()].filter((index) => others.has(lines[index]!));
  const left = shared(before, new Set(after));
  const right = shared(after, new Set(before));
  const parts = diffArrays(
    left.map((index) => before[index]),
    right.map((index) => after[index]),
    { maxEditLength: MOST_EDITS },
  );
  return pairsIn(parts ?? []).map(([i, j]) => [left[i]!, right[j]!]);
}

/** Leaves out the equal lines at both ends that no hunk can reach. */
function changedPart(before: Lines, after: Lines): { old: Lines; next: Lines; skipped: number } {
  const shortest = Math.min(before.real.length, after.real.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before.real[head] === after.real[head]) head++;
  while (head + tail < shortest && before.real.at(-1 - tail) === after.real.at(-1 - tail)) tail++;
  const [skipped, dropped] = [Math.max(0, head - MARGIN), Math.max(0, tail - MARGIN)];
  const cut = ({ real, shown }: Lines): Lines => ({
    real: real.slice(skipped, real.length - dropped),
    shown: shown.slice(skipped, real.length - dropped),
  });
  return { old: cut(before), next: cut(after), skipped };
}

function rowsOf(old: Lines, next: Lines): Row[] {
  const rows: Row[] = [];
  let [i, j] = [0, 0];
  const end: [number, number] = [old.real.length, next.real.length];
  for (const [left, right] of [...commonLines(old.real, next.real), end]) {
    for (; i < left; i++) rows.push({ sign: '-', text: old.real[i]!, shown: old.shown[i]! });
    for (; j < right; j++) rows.push({ sign: '+', text: next.real[j]!, shown: next.shown[j]! });
    if (i === old.real.length) break;
    const text = old.real[i]!;
    rows.push({ sign: ' ', text, shown: old.shown[i] === text ? next.shown[j]! : old.shown[i]! });
    i++;
    j++;
  }
  return rows;
}

/**
 * The rows of each hunk. Context stops short of a secret, but keeps one line after the change:
 * git takes a hunk with none to belong at the end of the file.
 */
function hunksOf(rows: Row[]): { start: number; end: number }[] {
  const isOpen = (row: Row | undefined): boolean => row?.sign === ' ' && row.shown === row.text;
  const hunks: { start: number; end: number }[] = [];
  rows.forEach((row, index) => {
    if (row.sign === ' ') return;
    let [start, end] = [index, index + 1];
    while (index - start < CONTEXT && isOpen(rows[start - 1])) start--;
    while (end - index <= CONTEXT && isOpen(rows[end])) end++;
    if (end === index + 1 && rows[end]?.sign === ' ') end++;
    // Git would put lines added after a one-line file, with no context, at its start.
    if (start === 1 && rows.every((other, at) => at === 0 || other.sign === '+')) start = 0;
    const previous = hunks.at(-1);
    if (previous && start <= previous.end) previous.end = end;
    else hunks.push({ start, end });
  });
  return hunks;
}

function quotedPath(path: string): string {
  if (!/["\\\0-\x1f]/.test(path)) return path;
  const octal = (found: string): string => `\\${found.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${path.replace(/["\\]/g, '\\$&').replace(/[\0-\x1f]/g, octal)}"`;
}

function diffFile(path: string, before?: SourceFile, after?: SourceFile): InventoryDiff {
  const { old, next, skipped } = changedPart(
    before ? linesOf(before) : NO_LINES,
    after ? linesOf(after) : NO_LINES,
  );
  const rows = rowsOf(old, next);
  const hunks = hunksOf(rows);
  if (before && after && hunks.length === 0) return { patch: '', masked: false };
  const [a, b] = [quotedPath(`a/${path}`), quotedPath(`b/${path}`)];
  // Under a "diff --git" line, paths count from the top of the repository, and git apply in the
  // inventory's folder skips them in silence. Only an empty file cannot do without that line.
  if (hunks.length === 0) {
    const mode = `${before ? 'deleted' : 'new'} file mode 100644`;
    return { patch: `diff --git ${a} ${b}\n${mode}\n`, masked: false };
  }
  const tab = path.includes(' ') ? '\t' : '';
  const out = [`--- ${before ? a + tab : '/dev/null'}\n+++ ${after ? b + tab : '/dev/null'}\n`];

  let masked = [before, after].some((file) => file?.encoding.startsWith('utf-16'));
  let [oldLines, newLines, passed] = [skipped, skipped, 0];
  const span = (earlier: number, count: number): string =>
    `${earlier + Math.min(count, 1)},${count}`;
  for (const { start, end } of hunks) {
    oldLines += start - passed;
    newLines += start - passed;
    const hunk = rows.slice(start, end);
    const oldCount = hunk.filter(({ sign }) => sign !== '+').length;
    const newCount = hunk.filter(({ sign }) => sign !== '-').length;
    out.push(`@@ -${span(oldLines, oldCount)} +${span(newLines, newCount)} @@\n`);
    for (const { sign, text, shown } of hunk) {
      out.push(sign + shown + (text.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'));
      masked ||= shown !== text;
    }
    [oldLines, newLines, passed] = [oldLines + oldCount, newLines + newCount, end];
  }
  return { patch: out.join(''), masked };
}

/** A patch for `git apply`, to be run in the folder of the hosts file. */
export function diffInventories({ source: before }: Inventory, { source: after }: Inventory, _audience: Audience): InventoryDiff {
  const old = new Map(before.files.map((file) => [file.path, file]));
  const next = new Map(after.files.map((file) => [file.path, file]));
  const others = [...old.keys(), ...next.keys()].sort(compareText);
  const diffs = [...new Set([after.hostsFile, before.hostsFile, ...others])]
    .filter((path) => old.get(path) !== next.get(path))
    .map((path) => diffFile(path, old.get(path), next.get(path)))
    // Git would take the next file's header as the rest of an empty file's.
    .sort((a, b) => Number(a.patch.startsWith('diff')) - Number(b.patch.startsWith('diff')));
  return {
    patch: diffs.map(({ patch }) => patch).join(''),
    masked: diffs.some(({ masked }) => masked),
  };
}
