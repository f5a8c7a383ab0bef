// What the sections of the runbook and the sheet have in common.
import { BOARD_NOTES, does, type BoardNote, type Plan, type Step, type StepAction } from '../model';
import type { Block, Fact, Section } from './document';

export type OptionalFact = readonly [label: string, text: string | undefined];

export function stepNumber({ steps }: Plan, id: string | null): number {
  return steps.findIndex((step) => step.id === id) + 1;
}

export function commandOf(step: Step): string | undefined {
  return 'command' in step ? step.command : undefined;
}

export function stepsOfTask({ steps }: Plan, task: string): Step[] {
  return steps.filter((step) => step.task === task);
}

export function stepsThat({ steps }: Plan, type: StepAction['type']): Step[] {
  return steps.filter((step) => does(step, type));
}

/** "step 4", "steps 4, 9 and 12" or "steps 4 to 12". */
export function stepReference(plan: Plan, steps: readonly Step[]): string {
  const numbers = steps.map(({ id }) => stepNumber(plan, id));
  const [first, last] = [numbers[0]!, numbers.at(-1)!];
  if (numbers.length === 1) return `step ${first}`;
  if (numbers.length > 2 && last - first === numbers.length - 1) return `steps ${first} to ${last}`;
  return `steps ${numbers.slice(0, -1).join(', ')} and ${last}`;
}

export function movesMembers({ steps }: Plan): boolean {
  return steps.some(({ actions }) => actions?.some((one) => 'what' in one && one.what !== 'node'));
}

export function boardNote(plan: Plan, note: BoardNote): OptionalFact {
  return [BOARD_NOTES[note], plan.board?.[note]];
}

/** Facts with no text are left out. */
export function facts(all: readonly OptionalFact[]): Block[] {
  const given = all.filter((fact): fact is Fact => Boolean(fact[1]));
  return given.length > 0 ? [{ type: 'facts', facts: given }] : [];
}

export function runInFacts(all: readonly OptionalFact[]): Block[] {
  return facts(all).map((block) => ({ ...block, isRunIn: true }));
}

/** No section where there is nothing to say. */
export function sectionOf(
  heading: string,
  blocks: Block[],
  layout: Omit<Section, 'heading' | 'blocks'> = {},
): Section[] {
  return blocks.length > 0 ? [{ heading, blocks, ...layout }] : [];
}

export function tableOf(head: string[], rows: string[][]): Block[] {
  return rows.length > 0 ? [{ type: 'table', head, rows }] : [];
}

export function listOf(introduction: string, items: string[]): Block[] {
  if (items.length === 0) return [];
  return [
    { type: 'paragraph', text: introduction },
    { type: 'list', items },
  ];
}
