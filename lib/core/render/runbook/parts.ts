// What the runbook's sections have in common.
import {
  BOARD_NOTES,
  does,
  type BoardNote,
  type Plan,
  type Step,
  type StepAction,
} from '../../model';
import type { Block, Fact } from '../document';

export function stepNumber({ steps }: Plan, id: string | null): number {
  return steps.findIndex((step) => step.id === id) + 1;
}

export function stepsOfTask({ steps }: Plan, task: string): Step[] {
  return steps.filter((step) => step.task === task);
}

export function stepsThat({ steps }: Plan, type: StepAction['type']): Step[] {
  return steps.filter((step) => does(step, type));
}

/** "step 4" or "steps 4, 9 and 12". */
export function stepReference(plan: Plan, steps: readonly Step[]): string {
  const numbers = steps.map(({ id }) => stepNumber(plan, id));
  if (numbers.length === 1) return `step ${numbers[0]}`;
  return `steps ${numbers.slice(0, -1).join(', ')} and ${numbers.at(-1)}`;
}

export function movesMembers({ steps }: Plan): boolean {
  return steps.some(({ actions }) => actions?.some((one) => 'what' in one && one.what !== 'node'));
}

/** A note that the author left out is printed as a line to fill in. */
export function boardNote(plan: Plan, note: BoardNote): Fact {
  return [BOARD_NOTES[note], plan.board?.[note] ?? ''];
}

/** Facts whose text is undefined are left out. */
export function facts(all: readonly (readonly [string, string | undefined])[]): Block {
  return { type: 'facts', facts: all.filter((fact): fact is Fact => fact[1] !== undefined) };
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
