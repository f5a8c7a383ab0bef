import type { Plan, Step } from '../../model';
import { windowFit } from '../../plan';
import type { Block, Section } from '../document';
import { durationText } from '../labels';
import { facts, stepNumber, tableOf } from './parts';

export function holdPointsSection(plan: Plan): Section[] {
  const rows = plan.steps.flatMap(({ id, title, hold }) => {
    const isNoReturn = id === plan.pointOfNoReturn;
    if (!hold && !isNoReturn) return [];
    const name = `${stepNumber(plan, id)}. ${title}${isNoReturn ? ' (point of no return)' : ''}`;
    return [[name, hold ?? 'Every check so far has passed.', '']];
  });
  const blocks = tableOf(['Before step', 'Go on only if', 'Go given by'], rows);
  return rows.length > 0 ? [{ heading: 'Hold points', blocks }] : [];
}

const hasWayBack = ({ undo }: Step): boolean => undo?.how !== 'none';

const commandIn = ({ undo }: Step): string | undefined =>
  undo?.how === 'command' ? undo.command : undefined;

/** Beside the step's own command, the one that undoes it might be pasted by mistake. */
export function backoutNote(step: Step, number: number): string {
  return commandIn(step) ? `See “Undo step ${number}” under Backout.` : step.backout;
}

/** A command in a step's backout gets a box of its own, where paper cannot break it. */
function undoing(plan: Plan, step: Step): Block[] {
  const heading = `Undo step ${stepNumber(plan, step.id)} (${step.title}): `;
  const command = commandIn(step);
  if (!command) return [{ type: 'paragraph', text: heading + step.backout }];
  return [
    {
      type: 'paragraph',
      text: heading + step.backout.replace(`\`${command}\``, 'the command below'),
    },
    { type: 'code', language: 'sh', text: command },
  ];
}

export function backoutSection(plan: Plan): Section[] {
  const firstChange = plan.steps.findIndex(({ kind }) => kind !== 'check');
  if (firstChange < 0) return [];
  const noReturn = plan.steps.findIndex(({ id }) => id === plan.pointOfNoReturn);
  const undoable = noReturn < 0 ? plan.steps : plan.steps.slice(0, noReturn);
  const length = durationText(windowFit(plan).backoutMinutes);
  const phases = facts([
    [
      `Before step ${firstChange + 1}`,
      firstChange > 0 ? 'If a pre-check fails, stop. Nothing has changed.' : undefined,
    ],
    [
      `Steps ${firstChange + 1} to ${undoable.length}`,
      undoable.length > firstChange
        ? `Back out if a step or check fails and its advice does not fix it, if a hold point gets no go, or if time runs out. Undo the steps that have run, in the order below. Allow up to ${length}.`
        : undefined,
    ],
    [
      `From step ${noReturn + 1}`,
      noReturn < 0
        ? undefined
        : 'Nothing is undone. Finish the plan, since stopping leaves the old address in use. A removed host comes back only reimaged, by a fresh join in a change of its own.',
    ],
  ]);
  const undoings = undoable.filter(hasWayBack).toReversed();
  const later = plan.steps.slice(undoable.length).filter(commandIn);
  const blocks = [phases, ...undoings.flatMap((one) => undoing(plan, one))];
  if (later.length > 0) {
    const text = 'Past the point of no return, undo a step only if that step itself went wrong.';
    blocks.push({ type: 'paragraph', text }, ...later.flatMap((one) => undoing(plan, one)));
  }
  return [{ heading: 'Backout', blocks }];
}
