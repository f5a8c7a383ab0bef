// One step on paper. The board's copy adds why it is there and what it touches.
import type { Place, Plan, Step } from '../../model';
import { CODE_WIDTH, type Block, type StepBlock } from '../document';
import { durationText, placeText } from '../labels';
import { commandOf, runInFacts, stepNumber, stepReference } from '../parts';
import { codeBlocks } from './code';
import { instructionOf, stated, StepNotes, type Reader } from './notes';
import { findingWarnings, stepWarnings } from './warnings';
import { saysTheSame } from './waves';

/** `placesKey` says the rest, once. */
function shortPlace(place: Place, plan: Plan): string {
  return place.on === 'controller' ? 'On the controller' : placeText(place, plan);
}

export function stepBlock(step: Step, plan: Plan, reader: Reader, notes: StepNotes): StepBlock {
  const number = stepNumber(plan, step.id);
  const instruction = instructionOf(step, reader);
  const length = step.estimatedMinutes > 2 ? ` · ${durationText(step.estimatedMinutes)}` : '';
  const blocks: Block[] = [
    ...stepWarnings(step, plan),
    ...(reader === 'operator' ? findingWarnings(step, plan) : []),
    ...(instruction ? [{ type: 'paragraph' as const, text: instruction }] : []),
    ...codeBlocks(step, plan, reader),
    ...runInFacts(notes.of(step, number)),
  ];
  const title = step.optional ? `${step.title} (optional)` : step.title;
  return { type: 'step', number, title, place: shortPlace(step.where, plan) + length, blocks };
}

/** What a later wave's step does not share with `model`. Its command is whole wherever it differs. */
export function briefStep(step: Step, model: Step, plan: Plan, reader: Reader): StepBlock {
  const command = commandOf(step) ?? '';
  // One line is quicker to read again than to look up.
  const isLong = command.length > CODE_WIDTH || command.includes('\n');
  const isSame = isLong && command === commandOf(model);
  const isSaid = (block: Block): boolean =>
    block.type === 'facts' ||
    (block.type === 'code' && isSame) ||
    (block.type === 'paragraph' && block.text === model.why);
  const full = stepBlock(step, plan, reader, new StepNotes(reader));
  const own = (field: 'expected' | 'onFailure'): string | undefined =>
    saysTheSame(step, model, field) ? undefined : stated(step[field]);
  return {
    ...full,
    title: isSame ? `${full.title}, as in ${stepReference(plan, [model])}` : full.title,
    blocks: [
      ...full.blocks.filter((block) => !isSaid(block)),
      ...runInFacts([
        ['Expect', own('expected')],
        ['If not', own('onFailure')],
      ]),
    ],
  };
}
