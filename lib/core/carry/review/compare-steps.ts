import { diffArrays } from 'diff';
import type { Step, StepDifference } from '../../model';
import { canonicalJson } from '../../plan';
import { detailsOf, instructionOf, notesOf, outlineOf } from './step-lines';

interface Placed {
  step: Step;
  number: number;
  instruction: string;
}

function placed(step: Step, index: number): Placed {
  return { step, number: index + 1, instruction: instructionOf(step).join('\n') };
}

const MOST_EDITS = 2_000;
const UNCHANGED = '  ';

function signedLines(before: string[], after: string[]): string[] {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return parts.flatMap(({ value, added, removed }) =>
    value.map((line) => `${added ? '+ ' : removed ? '- ' : UNCHANGED}${line}\n`),
  );
}

const isChanged = (line: string): boolean => !line.startsWith(UNCHANGED);

/** An author's step is numbered by its place, so its id is no part of it. */
const contentOf = ({ id, ...content }: Step): string => canonicalJson(content);

function hiddenDifference(old: Step, next: Step): string[] {
  if (old.kind !== 'inventory' || next.kind !== 'inventory' || old.checksum === next.checksum)
    return [];
  if (old.patch !== next.patch) return [];
  const cause = next.masked ? 'in a hidden value, such as a password, or ' : '';
  return [
    `+ # The diff reads the same. The inventory differs ${cause}in what this step starts from.\n`,
  ];
}

/** Empty only if the two are the same in every field. */
function patchBetween(old: Step, next: Step): string {
  if (contentOf(old) === contentOf(next)) return '';
  const lines = [
    ...signedLines(outlineOf(old), outlineOf(next)),
    ...signedLines(detailsOf(old), detailsOf(next)).filter(isChanged),
    ...hiddenDifference(old, next),
  ];
  if (!lines.some(isChanged)) lines.push('+ # It differs in a detail that is not shown here.\n');
  return lines.join('');
}

const wholeOf = (step: Step): string[] => [...outlineOf(step), ...notesOf(step)];

function difference(
  change: StepDifference['change'],
  { step, number }: Placed,
  patch: string,
): StepDifference {
  return { change, id: step.id, number, title: step.title, patch };
}

/** The steps that do the same in both lists and keep their order, the newer with the older. */
function inPlace(before: Placed[], after: Placed[]): Map<Placed, Placed> {
  const instructions = (list: Placed[]): string[] => list.map(({ instruction }) => instruction);
  const pairs = new Map<Placed, Placed>();
  let [old, next] = [0, 0];
  for (const { added, removed, count } of diffArrays(instructions(before), instructions(after))) {
    for (let at = 0; at < count && !added && !removed; at++)
      pairs.set(after[next + at]!, before[old + at]!);
    if (!added) old += count;
    if (!removed) next += count;
  }
  return pairs;
}

export interface Pairing {
  after: Placed[];
  /** The newer with the older. */
  pairs: Map<Placed, Placed>;
  /** The pairs that keep their order. */
  fixed: Map<Placed, Placed>;
  gone: Set<Placed>;
}

/** Steps are matched by what they do, and then by id. */
export function pairSteps(beforeSteps: Step[], afterSteps: Step[]): Pairing {
  const [before, after] = [beforeSteps.map(placed), afterSteps.map(placed)];
  const fixed = inPlace(before, after);
  const pairs = new Map(fixed);
  const gone = new Set(before);
  for (const old of fixed.values()) gone.delete(old);
  function pairBy(keyOf: (one: Placed) => string): void {
    for (const next of after.filter((one) => !pairs.has(one))) {
      const old = [...gone].find((one) => keyOf(one) === keyOf(next));
      if (old && gone.delete(old)) pairs.set(next, old);
    }
  }
  pairBy(({ instruction }) => instruction);
  pairBy(({ step }) => step.id);
  return { after, pairs, fixed, gone };
}

/** A pair is compared in every field. */
export function compareSteps({ after, pairs, fixed, gone }: Pairing): StepDifference[] {
  const hasMoved = (old: Placed, next: Placed): boolean =>
    !fixed.has(next) &&
    [...pairs].some(([newer, older]) => older.number < old.number !== newer.number < next.number);
  const differences = after.flatMap((next) => {
    const old = pairs.get(next);
    if (!old) return difference('added', next, signedLines([], wholeOf(next.step)).join(''));
    const patch = patchBetween(old.step, next.step);
    if (hasMoved(old, next)) return difference('moved', next, patch);
    return patch ? difference('edited', next, patch) : [];
  });
  const removed = [...gone].map((old) =>
    difference('removed', old, signedLines(wholeOf(old.step), []).join('')),
  );
  return [...differences, ...removed];
}
