// A plan's steps in order, with what repeats printed once.
import { foldWaves, hasNoSsh, type FoldedSteps, type Plan, type Step } from '../../model';
import type { Block, RepeatBlock, Section, StepBlock } from '../document';
import { PHASE_LABEL, workingFolderText } from '../labels';
import { commandOf, stepReference, type OptionalFact } from '../parts';
import { stated, StepNotes, type Reader } from './notes';
import { repeatAt, type Repeat } from './repeats';
import { briefStep, stepBlock } from './step-block';
import { findingWarnings, stepWarnings } from './warnings';
import { waveHeading, waveTable, type LaterWave } from './waves';

const MOST_ROOMY_STEPS = 25;

export const isLong = ({ steps }: Plan): boolean => steps.length > MOST_ROOMY_STEPS;

export function placesKey(plan: Plan): OptionalFact {
  const name = plan.board?.controller ? `${plan.board.controller}: the` : 'The';
  const folder = workingFolderText(plan);
  const does = hasNoSsh(plan) ? 'holds the inventory' : 'runs Ansible';
  return ['The controller', `${name} machine that ${does}. Work from the root of ${folder}.`];
}

function repeatBlock({ model, rounds }: Repeat, plan: Plan, inFull: StepBlock[]): RepeatBlock {
  const order = rounds.length > 1 ? ', one host at a time' : '';
  return {
    type: 'repeat',
    title: `Repeat ${stepReference(plan, model)}${order}:`,
    rounds: rounds.map(({ host, steps }) => `on ${host} (${stepReference(plan, steps)})`),
    inFull,
  };
}

function laterWaves(folded: FoldedSteps<Step>, plan: Plan, reader: Reader): Block[] {
  const { steps: model, repeats } = folded;
  if (repeats.length === 0) return [];
  const briefly = ({ steps }: LaterWave): Block[] => [
    ...waveHeading(plan, steps, model),
    ...steps.map((step, index) => briefStep(step, model[index]!, plan, reader)),
  ];
  // The board must see each diff, and each command of an author's.
  const hasOwnCommand = (step: Step, index: number): boolean =>
    step.kind === 'inventory' ||
    (step.origin === 'author' && commandOf(step) !== commandOf(model[index]!));
  const needsCommands =
    reader === 'operator' || repeats.some(({ steps }) => steps.some(hasOwnCommand));
  const note = `They repeat ${stepReference(plan, model)}. The sheet has their commands.`;
  const blocks: Block[] = needsCommands
    ? repeats.flatMap(briefly)
    : [{ type: 'subheading', text: 'Later waves', note }, waveTable(plan, repeats)];
  const notes = new StepNotes(reader);
  const inFull = repeats.flatMap(({ steps }) => [
    ...waveHeading(plan, steps),
    ...steps.map((step) => stepBlock(step, plan, reader, notes)),
  ]);
  return [{ type: 'abridged', blocks, inFull }];
}

/** A section for each run of steps in one phase. The order is the plan's, whatever the phases. */
export function stepSections(plan: Plan, reader: Reader): Section[] {
  const notes = new StepNotes(reader);
  const print = (step: Step): StepBlock => stepBlock(step, plan, reader, notes);
  const standsOut = (step: Step): boolean =>
    stepWarnings(step, plan).length + findingWarnings(step, plan).length > 0;
  const sections: Section[] = [];
  const add = ({ phase }: Step, blocks: Block[]): void => {
    const heading = PHASE_LABEL[phase];
    if (sections.at(-1)?.heading !== heading) sections.push({ heading, blocks: [] });
    sections.at(-1)!.blocks.push(...blocks);
  };
  for (const folded of foldWaves(plan.steps)) {
    const { steps } = folded;
    add(steps[0]!, waveHeading(plan, steps));
    for (let index = 0; index < steps.length;) {
      const repeat = repeatAt(steps, index, standsOut);
      const shown = repeat?.model ?? [steps[index]!];
      const again = repeat?.rounds.flatMap((round) => round.steps) ?? [];
      for (const step of shown) add(step, [print(step)]);
      if (repeat) add(shown.at(-1)!, [repeatBlock(repeat, plan, again.map(print))]);
      index += shown.length + again.length;
    }
    add(steps.at(-1)!, laterWaves(folded, plan, reader));
  }
  if (plan.steps.some(({ onFailure }) => !stated(onFailure))) {
    const text = 'If a step fails and gives no advice, stop and ask the author.';
    sections[0]!.blocks.unshift({ type: 'paragraph', text });
  }
  return sections;
}
