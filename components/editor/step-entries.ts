// Editing of the list that stands in for the planner's own order.
import { randomKey } from '@/lib/client/format';
import type { DraftStep, DraftStepEdit, DraftStepOf } from '@/lib/contract/draft';
import { generatedEntry, plannedEntries } from '@/lib/contract/draft-steps';
import { mergeWords } from '@/lib/core/model';
import type { Editor } from './use-editor';

/** The planner's steps, as far as they are known. */
function orderShown({ draft, planned }: Pick<Editor, 'draft' | 'planned'>): string[] | undefined {
  // The newest plan may be of operations that have been deleted since.
  return draft.operations.length > 0 || draft.state ? planned?.generatedOrder : [];
}

/** The list as it is shown, from which the next edit starts. */
export function entriesOf(editor: Pick<Editor, 'draft' | 'planned'>): DraftStep[] {
  const { draft, planned } = editor;
  const order = orderShown(editor);
  if (!order) return draft.steps ?? [];
  return plannedEntries(draft, order, planned?.result?.plan.steps ?? []);
}

export function editSteps(
  editor: Pick<Editor, 'draft' | 'planned' | 'edit'>,
  steps: DraftStep[],
): void {
  editor.edit({ steps, stepsWrittenFor: orderShown(editor) ?? editor.draft.stepsWrittenFor });
}

export function moved(entries: DraftStep[], from: number, to: number): DraftStep[] {
  return entries.toSpliced(from, 1).toSpliced(to, 0, ...entries.slice(from, from + 1));
}

export function commandEntry(): DraftStep {
  return { key: randomKey(), type: 'run', run: '', on: '', title: '' };
}

/** The command to edit, and the generated one that it is then made from. */
export function shownCommand(
  { run, was }: DraftStepEdit,
  generated: string | undefined,
): Pick<DraftStepEdit, 'run' | 'was'> {
  if (run === undefined) return { run: generated, was: generated };
  if (generated === undefined) return { run, was };
  const merged = mergeWords({ original: was ?? generated, edited: run, newer: generated });
  return merged === undefined ? { run, was } : { run: merged, was: generated };
}

/** Keeps only what differs from the generated step. */
export function withEdit(entry: DraftStepOf<'generated'>, fields: DraftStepEdit): DraftStep {
  const { run, was, ...texts } = { ...entry.edit, ...fields };
  const edit: DraftStepEdit = {
    ...Object.fromEntries(Object.entries(texts).filter(([, text]) => text !== '')),
    ...(run !== was && { run, was }),
  };
  return Object.keys(edit).length > 0 ? { ...entry, edit } : generatedEntry(entry);
}
