// The fix for a finding that came of deleting or moving generated steps.
import type { DraftStep } from '@/lib/contract/draft';
import { ownStepIds } from '../to-change';
import type { Proposer, Situation } from './candidate';

const generated = ({ id, title }: { id: string; title: string }): DraftStep => ({
  key: id,
  type: 'generated',
  id,
  title,
});

/** The author's list, or the planner's steps as such a list. */
export function stepEntries({ draft, result }: Situation): DraftStep[] {
  return draft.steps ?? result.plan.steps.map(generated);
}

/** The place in that list of the step at fault; -1 where there is none. */
export function entryIndex(situation: Situation): number {
  const own = ownStepIds(situation.draft);
  return stepEntries(situation).findIndex(
    (entry) =>
      (entry.type === 'generated' ? entry.id : own.get(entry.key)) === situation.finding.step,
  );
}

/** The planner's steps in its own order. Each of the author's stays behind the one that it followed. */
export const restoreGenerated: Proposer = ({ draft: { steps }, result }) => {
  const { generatedOrder, omittedSteps } = result;
  if (!steps || generatedOrder.length === 0) return [];

  const leading: DraftStep[] = [];
  const runs = new Map(omittedSteps.map((step) => [step.id, [generated(step)]]));
  let run = leading;
  for (const entry of steps) {
    if (entry.type === 'generated') runs.set(entry.id, (run = []));
    run.push(entry);
  }
  const restored = [...leading, ...generatedOrder.flatMap((id) => runs.get(id) ?? [])];
  if (restored.length === steps.length && restored.every((one, index) => one === steps[index]))
    return [];

  const [only, ...more] = omittedSteps;
  const label = !only
    ? 'Put the generated steps back in order'
    : more.length === 0
      ? `Put back “${only.title}”`
      : `Put back the ${omittedSteps.length} generated steps`;
  const hasOwn = steps.some(({ type }) => type !== 'generated');
  return [{ label, edit: { steps: hasOwn ? restored : null } }];
};
