import { diffArrays } from 'diff';
import type { StepDifference } from '../model/brief';
import type { Step } from '../model/plan';

interface Placed {
  step: Step;
  number: number;
  lines: string[];
  text: string;
}

/** An inventory edit is quoted, so that its own signs are not read as the comparison's. */
function instruction(step: Step): string[] {
  if (step.kind === 'manual') return [];
  if (step.kind !== 'inventory') return step.command.split('\n');
  const edits = step.patch.split('\n').filter((line) => /^[+-]/.test(line));
  return edits.map((line) => `| ${line}`);
}

function placed(step: Step, index: number): Placed {
  const { where, title, hold, expected, estimatedMinutes } = step;
  const lines = [
    `# ${title}`,
    ...instruction(step),
    `# Where: ${where.on === 'hosts' ? where.hosts.join(', ') : where.on}`,
    ...(hold ? [`# Hold: ${hold}`] : []),
    `# Expect: ${expected}`,
    `# Estimate: ${estimatedMinutes} min`,
  ];
  return { step, number: index + 1, lines, text: lines.join('\n') };
}

const MOST_EDITS = 2_000;

function patchOf(before: string[], after: string[]): string {
  const parts = diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return parts
    .flatMap(({ value, added, removed }) =>
      value.map((line) => `${added ? '+' : removed ? '-' : ' '} ${line}\n`),
    )
    .join('');
}

function difference(
  change: StepDifference['change'],
  { step, number }: Placed,
  patch: string,
): StepDifference {
  return { change, id: step.id, number, title: step.title, patch };
}

/** Steps are matched by what they do, since an author's steps are numbered by their place. */
export function compareSteps(before: Step[], after: Step[]): StepDifference[] {
  const parts = diffArrays(before.map(placed), after.map(placed), {
    comparator: (old, next) => old.text === next.text,
  });
  const gone = new Set(parts.flatMap(({ removed, value }) => (removed ? value : [])));
  const come = parts.flatMap(({ added, value }) => (added ? value : []));
  const take = (matches: (old: Placed) => boolean): Placed | undefined => {
    const old = [...gone].find(matches);
    if (old) gone.delete(old);
    return old;
  };

  const moved = new Set(come.filter((next) => take(({ text }) => text === next.text)));
  const differences = come.map((next) => {
    if (moved.has(next)) return difference('moved', next, '');
    const old = take(({ step }) => step.id === next.step.id);
    return difference(old ? 'edited' : 'added', next, patchOf(old?.lines ?? [], next.lines));
  });
  const removed = [...gone].map((old) => difference('removed', old, patchOf(old.lines, [])));
  return [...differences, ...removed];
}
