// The fix for a finding that came of deleting or moving generated steps.
import type { DraftFix, DraftStep } from '@/lib/contract/draft';
import {
  generatedEntry,
  generatedIdOf,
  isEdited,
  plannedEntries,
} from '@/lib/contract/draft-steps';
import { inOrderOf } from '@/lib/core/model';
import { ownStepIds } from '../to-change';
import type { Proposer, Situation } from './candidate';

export function stepEntries({ draft, result }: Situation): DraftStep[] {
  return plannedEntries(draft, result.generatedOrder, result.plan.steps);
}

export function withSteps({ result }: Situation, steps: DraftStep[] | null): DraftFix['edit'] {
  return { steps, stepsWrittenFor: result.generatedOrder };
}

/** The place in that list of the step at fault; -1 where there is none. */
export function entryIndex(situation: Situation): number {
  const own = ownStepIds(situation.draft);
  return stepEntries(situation).findIndex(
    (entry) => (generatedIdOf(entry) ?? own.get(entry.key)) === situation.finding.step,
  );
}

/** The planner's steps in its own order. Each of the author's stays behind the one that it followed. */
export const restoreGenerated: Proposer = (situation) => {
  const { generatedOrder, omittedSteps } = situation.result;
  const steps = stepEntries(situation);
  const all = [...steps, ...omittedSteps.map(generatedEntry)];
  const restored = inOrderOf(generatedOrder, all, generatedIdOf);
  if (restored.every((one, index) => one === steps[index])) return [];

  const [only, ...more] = omittedSteps;
  const label = !only
    ? 'Put the generated steps back in order'
    : more.length === 0
      ? `Put back “${only.title}”`
      : `Put back the ${omittedSteps.length} generated steps`;
  const hasOwn = steps.some((entry) => entry.type !== 'generated' || isEdited(entry));
  return [{ label, edit: withSteps(situation, hasOwn ? restored : null) }];
};
