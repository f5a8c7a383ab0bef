// Editing of the list that stands in for the planner's own order.
import { randomKey } from '@/lib/client/format';
import type { Draft, DraftStep } from '@/lib/contract/draft';
import type { Plan, Step } from '@/lib/core/model/plan';

export function generatedEntry({ id, title }: Pick<Step, 'id' | 'title'>): DraftStep {
  return { key: id, type: 'generated', id, title };
}

/** The author's list, or the planner's steps as the list that the first edit starts from. */
export function entriesOf(draft: Draft, plan: Plan | undefined): DraftStep[] {
  if (draft.steps) return draft.steps;
  if (!plan || draft.operations.length === 0) return [];
  return plan.steps.filter(({ origin }) => origin === 'planner').map(generatedEntry);
}

export function moved(entries: DraftStep[], from: number, to: number): DraftStep[] {
  return entries.toSpliced(from, 1).toSpliced(to, 0, ...entries.slice(from, from + 1));
}

export function commandEntry(): DraftStep {
  return { key: randomKey(), type: 'run', run: '', on: '', title: '' };
}

/** A generated command as a step of the author's own; null where one entry cannot say the same. */
export function editableCopy(step: Step): DraftStep | null {
  if (!('command' in step) || step.where.on === 'person') return null;
  const hosts = step.where.on === 'hosts' ? step.where.hosts : [];
  if (hosts.length > 1) return null;
  return {
    key: randomKey(),
    type: 'run',
    run: step.command,
    on: hosts[0] ?? '',
    title: step.title,
  };
}
