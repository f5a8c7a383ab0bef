import { isomorphicDecode, isomorphicEncode } from '@exodus/bytes/encoding-lite.js';
import { diffArrays, type ChangeObject } from 'diff';
import type { Inventory, InventorySource, SourceFile } from '../../model';
import { Secrets, type Audience } from '../secrets/inventory-secrets';
import { isOutside, isSettingsFile } from '../profile/paths';
import { encodeFile, linesOf, splitLines } from './encoding';
import { compareText } from './paths';
import { shownLines } from './shown-text';

export interface InventoryDiff {
  patch: string;
  /** A value or an unprintable encoding had to be hidden, so the patch is for reading only. */
  masked: boolean;
}

interface Row {
  sign: ' ' | '-' | '+';
  /** With its line end, if it has one. */
  text: string;
  shown: string;
  /** How many lines of each side come before it. */
  oldLine: number;
  newLine: number;
}

/** A file before or after the edit. */
interface Side {
  file: SourceFile;
  /** Those lines, as they may be shown. */
  show(wanted: readonly number[]): string[];
}

type Part = Pick<ChangeObject<unknown>, 'added' | 'removed' | 'count'>;

const CONTEXT = 3;
const MARGIN = 50;
const FEW_EDITS = 20;
const MOST_EDITS = 2_000;
/** A key in a comment is known by its first line, which may be this far above. */
const LINES_OF_A_KEY = 100;

const markOf = ({ encoding }: SourceFile): string => (encoding === 'utf-8-bom' ? '\ufeff' : '');

const pick = (lines: readonly string[], wanted: readonly number[]): string[] =>
  wanted.map((index) => lines[index]!);

function realLines(side?: Side): readonly string[] {
  if (!side) return [];
  const mark = markOf(side.file);
  return mark ? splitLines(mark + side.file.text) : linesOf(side.file);
}

/** How the lines that a hunk can reach may be shown. `edges` are the lines at which the files part. */
function linesToShow(side: Side | undefined, edges: readonly number[]): Map<number, string> {
  if (!side) return new Map();
  const wanted: number[] = [];
  let next = 0;
  for (const edge of edges) {
    const last = Math.min(edge + CONTEXT + 1, linesOf(side.file).length - 1);
    for (next = Math.max(next, edge - LINES_OF_A_KEY); next <= last; next++) wanted.push(next);
  }
  const shown = side.show(wanted).map((line, index): [number, string] => {
    const number = wanted[index]!;
    // A patch travels as UTF-8, so it cannot quote the bytes of another code page.
    if (side.file.encoding === 'latin1') return [number, line.replace(/[^\0-\x7f]/g, '?')];
    return [number, number === 0 ? markOf(side.file) + line : line];
  });
  return new Map(shown);
}

/** Equal lines that follow one another on both sides. */
interface Stretch {
  left: number;
  right: number;
  count: number;
}

function stretchesIn(parts: readonly Part[]): Stretch[] {
  const stretches: Stretch[] = [];
  let [left, right] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) stretches.push({ left, right, count });
    if (!added) left += count;
    if (!removed) right += count;
  }
  return stretches;
}

function commonLines(before: string[], after: string[]): Stretch[] {
  // Given a comparator, the library does not index every line first.
  const comparator = (left: string, right: string): boolean => left === right;
  const quick = diffArrays(before, after, { comparator, maxEditLength: FEW_EDITS });
  if (quick) return stretchesIn(quick);

  // Lines that only one side has are kept out of the slow search.
  const shared = (lines: string[], others: ReadonlySet<string>): number[] =>
    [...lines.keys()].filter((index) => others.has(lines[index]!));
  const inOld = shared(before, new Set(after));
  const inNew = shared(after, new Set(before));
  const parts = diffArrays(
    inOld.map((index) => before[index]),
    inNew.map((index) => after[index]),
    { maxEditLength: MOST_EDITS },
  );
  return stretchesIn(parts ?? []).flatMap(({ left, right, count }) =>
    Array.from({ length: count }, (_, step) => ({
      left: inOld[left + step]!,
      right: inNew[right + step]!,
      count: 1,
    })),
  );
}

/** Leaves out the equal lines at both ends that no hunk can reach. */
function changedPart(
  before: readonly string[],
  after: readonly string[],
): { old: string[]; next: string[]; skipped: number } {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shortest && before[head] === after[head]) head++;
  while (head + tail < shortest && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [skipped, dropped] = [Math.max(0, head - MARGIN), Math.max(0, tail - MARGIN)];
  const cut = (lines: readonly string[]): string[] => lines.slice(skipped, lines.length - dropped);
  return { old: cut(before), next: cut(after), skipped };
}

/** The middle of a long stretch of equal lines is left out. */
function rowsOf(before?: Side, after?: Side): Row[] {
  const { old, next, skipped } = changedPart(realLines(before), realLines(after));
  const steps: Omit<Row, 'shown'>[] = [];
  let [i, j] = [0, 0];
  const add = (sign: Row['sign'], text: string): number =>
    steps.push({ sign, text, oldLine: skipped + i, newLine: skipped + j });
  const end = { left: old.length, right: next.length, count: 0 };
  for (const { left, right, count } of [...commonLines(old, next), end]) {
    for (; i < left; i++) add('-', old[i]!);
    for (; j < right; j++) add('+', next[j]!);
    for (; i < left + count; i++, j++) {
      if (i < left + MARGIN || i >= left + count - MARGIN) add(' ', old[i]!);
    }
  }
  const changed = steps.filter(({ sign }) => sign !== ' ');
  const oldShown = linesToShow(
    before,
    changed.map(({ oldLine }) => oldLine),
  );
  const newShown = linesToShow(
    after,
    changed.map(({ newLine }) => newLine),
  );
  return steps.map((step) => {
    const { sign, text, oldLine, newLine } = step;
    // A line that both sides have is hidden if either side hides it.
    const isOld = sign === '-' || (sign === ' ' && oldShown.get(oldLine) !== text);
    return { ...step, shown: (isOld ? oldShown.get(oldLine) : newShown.get(newLine)) ?? '' };
  });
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

function diffFile(path: string, before?: Side, after?: Side): InventoryDiff {
  const rows = rowsOf(before, after);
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

  let masked = [before, after].some((side) => side?.file.encoding.startsWith('utf-16'));
  const span = (earlier: number, count: number): string =>
    `${earlier + Math.min(count, 1)},${count}`;
  for (const { start, end } of hunks) {
    const { oldLine, newLine } = rows[start]!;
    const hunk = rows.slice(start, end);
    const oldCount = hunk.filter(({ sign }) => sign !== '+').length;
    const newCount = hunk.filter(({ sign }) => sign !== '-').length;
    out.push(`@@ -${span(oldLine, oldCount)} +${span(newLine, newCount)} @@\n`);
    for (const { sign, text, shown } of hunk) {
      out.push(sign + shown + (text.endsWith('\n') ? '' : '\n\\ No newline at end of file\n'));
      masked ||= shown !== text;
    }
  }
  return { patch: out.join(''), masked };
}

type Version = { source: InventorySource; sideOf(file: SourceFile): Side };

function diffFiles(before: Version, after: Version): InventoryDiff {
  const byPath = ({ source }: Version): Map<string, SourceFile> =>
    new Map(source.files.map((file) => [file.path, file]));
  const [old, next] = [byPath(before), byPath(after)];
  const others = [...old.keys(), ...next.keys()].sort(compareText);
  const diffs = [...new Set([after.source.hostsFile, before.source.hostsFile, ...others])]
    .map((path) => ({ path, was: old.get(path), is: next.get(path) }))
    .filter(({ was, is }) => was?.text !== is?.text || was?.encoding !== is?.encoding)
    .map(({ path, was, is }) => {
      const diff = diffFile(path, was && before.sideOf(was), is && after.sideOf(is));
      return { ...diff, masked: diff.masked || isOutside(path) };
    })
    // Git would take the next file's header as the rest of an empty file's.
    .sort((a, b) => Number(a.patch.startsWith('diff')) - Number(b.patch.startsWith('diff')));
  return {
    patch: diffs.map(({ patch }) => patch).join(''),
    masked: diffs.some(({ masked }) => masked),
  };
}

/** A patch for `git apply`, to be run in the folder of the hosts file. */
export function diffInventories(
  before: Inventory,
  after: Inventory,
  audience: Audience,
): InventoryDiff {
  const secrets = new Secrets([before, after]);
  const versionOf = (inventory: Inventory): Version => ({
    source: inventory.source,
    sideOf: (file) => ({
      file,
      show: (wanted) =>
        isSettingsFile(file.path)
          ? pick(splitLines(secrets.mask(file.text)), wanted)
          : shownLines(inventory, file, secrets, audience, wanted),
    }),
  });
  return diffFiles(versionOf(before), versionOf(after));
}

/** Git skips what comes before a patch's first file. */
function leftOutNote(before: InventorySource, after: InventorySource): string {
  const texts = new Map(before.files.map(({ path, text }) => [path, text]));
  return after.files
    .filter(
      ({ path, text }) => isOutside(path) && !isSettingsFile(path) && texts.get(path) !== text,
    )
    .map(({ path }) => path.slice(path.lastIndexOf('/') + 1))
    .map(
      (name) =>
        `# INCOMPLETE: the -e file ${quotedPath(name)} changes too, outside this folder. Edit it by hand.\n`,
    )
    .join('');
}

/**
 * The whole edit of the hosts file's folder, exact in any encoding and with nothing masked.
 * It holds the secrets that stand near a changed line.
 */
export function netPatch(before: InventorySource, after: InventorySource): Uint8Array {
  const bytewise = (text: string): string => isomorphicDecode(new TextEncoder().encode(text));
  const versionOf = ({ hostsFile, files }: InventorySource): Version => ({
    source: {
      hostsFile: bytewise(hostsFile),
      files: files
        .filter(({ path }) => !isOutside(path) && !path.endsWith('/.keep'))
        .map((file) => ({
          path: bytewise(file.path),
          text: isomorphicDecode(encodeFile(file)),
          encoding: 'utf-8',
        })),
    },
    sideOf: (file) => ({ file, show: (wanted) => pick(linesOf(file), wanted) }),
  });
  const { patch } = diffFiles(versionOf(before), versionOf(after));
  return isomorphicEncode(bytewise(leftOutNote(before, after)) + patch);
}
