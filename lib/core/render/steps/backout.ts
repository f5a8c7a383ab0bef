// Commands that undo a step stand only here: beside the step's own, one might be pasted by mistake.
import { does, type Plan, type Step } from '../../model';
import { windowFit } from '../../plan';
import type { Block, Section } from '../document';
import { durationText } from '../labels';
import { runInFacts, sectionOf, stepReference } from '../parts';
import { stated } from './notes';
import { undoneAsInFirstWave } from './waves';

const paragraph = (text: string): Block => ({ type: 'paragraph', text });

/** Backing out of a wave ends with its hosts in service, so it never cordons them again. */
const needsUndoing = (step: Step): boolean =>
  step.undo?.how !== 'none' && !(step.wave && does(step, 'uncordon'));

const commandIn = ({ undo }: Step): string | undefined =>
  undo?.how === 'command' ? undo.command : undefined;

/** `isShared`: the words stand for several steps, so they cannot name the host of one. */
function undoText(step: Step, isShared: boolean): string {
  const { undo, where, backout } = step;
  if (undo?.how !== 'command') return stated(backout) ?? 'The author gives no way. Ask them.';
  const text = backout.replace(`\`${undo.command}\``, 'the command below');
  if (undo.on === undefined) return text.replace('the command below', '$& on the controller');
  const isOwnHost = where.on === 'hosts' && where.hosts.join() === undo.on;
  return isShared && isOwnHost ? text.replace(`On ${undo.on},`, 'On that step’s host,') : text;
}

/** Neighbours that are undone in the same way share an entry. */
function alike(steps: readonly Step[]): Step[][] {
  const way = (step: Step): string => `${undoText(step, true)}\n${commandIn(step)}`;
  const groups: Step[][] = [];
  for (const step of steps) {
    const last = groups.at(-1);
    if (last && way(last[0]!) === way(step)) last.push(step);
    else groups.push([step]);
  }
  return groups;
}

function entriesFor(plan: Plan, steps: readonly Step[]): Block[] {
  return alike(steps).flatMap((group): Block[] => {
    const [step] = group as [Step];
    const about = group.length > 1 ? `${step.title}, and so on` : step.title;
    const label = `Undo ${stepReference(plan, group)} (${about})`;
    const words = runInFacts([[label, undoText(step, group.length > 1)]]);
    const command = commandIn(step);
    return command ? [...words, { type: 'code', language: 'sh', text: command }] : words;
  });
}

function undoings(plan: Plan, steps: readonly Step[]): Block[] {
  const covered = undoneAsInFirstWave(plan);
  const own = steps.filter((step) => !covered.has(step));
  const text =
    'Undo only the wave in progress. For a later wave do as for the first, but take each command from that wave’s own steps.';
  return [...entriesFor(plan, own), ...(own.length < steps.length ? [paragraph(text)] : [])];
}

function beforeNoReturn(plan: Plan, steps: readonly Step[]): Block[] {
  const firstChange = steps.findIndex(({ kind }) => kind !== 'check');
  if (firstChange < 0) return [];
  const length = durationText(windowFit(plan).backoutMinutes);
  const untouched = firstChange > 0 ? `Nothing changes before step ${firstChange + 1}. ` : '';
  const when = steps.length < plan.steps.length ? `Before step ${steps.length + 1}, back` : 'Back';
  const rule = `${when} out if a step’s advice does not fix it, a hold is not met, or time runs out. Undo the steps that have run, in this order. Allow ${length}.`;
  const entries = undoings(plan, steps.filter(needsUndoing).toReversed());
  return [
    paragraph(untouched + (entries.length > 0 ? rule : 'No step needs undoing.')),
    ...entries,
  ];
}

function pastNoReturn(plan: Plan, steps: readonly Step[]): Block[] {
  const [first] = steps;
  if (!first) return [];
  const hasUndo = first.undo?.how === 'command' || first.undo?.how === 'by-hand';
  const entries = undoings(plan, steps.slice(hasUndo ? 0 : 1).filter(needsUndoing));
  const wayBack = hasUndo
    ? 'There is no backing out.'
    : (stated(first.backout) ?? 'There is no undo.');
  const exception = entries.length > 0 ? ' Undo a step only if that step itself went wrong.' : '';
  const hasLaterWave = steps.some(({ wave }) => wave && wave.number !== first.wave?.number);
  const rule = hasLaterWave
    ? 'Stop only between waves, and leave the rest to a follow-up.'
    : 'Finish the plan: stopping leaves the change half made.';
  const text = `${wayBack} ${rule}${exception}`;
  return [{ type: 'warning', label: `From ${stepReference(plan, [first])}`, text }, ...entries];
}

export function backoutSection(plan: Plan): Section[] {
  const noReturn = plan.steps.findIndex(({ id }) => id === plan.pointOfNoReturn);
  const end = noReturn < 0 ? plan.steps.length : noReturn;
  const blocks = [
    ...beforeNoReturn(plan, plan.steps.slice(0, end)),
    ...pastNoReturn(plan, plan.steps.slice(end)),
  ];
  return sectionOf('Backout', blocks, { keepsTogether: true });
}
