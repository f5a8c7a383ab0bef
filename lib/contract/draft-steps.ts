// A draft's list of steps, as the editor and the offered fixes both work on it.
import { followOperations } from '@/lib/core/model';
import type { Draft, DraftStep } from './draft';

export function generatedEntry({ id, title }: { id: string; title: string }): DraftStep {
  return { key: id, type: 'generated', id, title };
}

export const generatedIdOf = (entry: DraftStep): string | undefined =>
  entry.type === 'generated' ? entry.id : undefined;

/** The list as it is planned: the author's, following the operations, or else the planner's own. */
export function plannedEntries(
  { steps, stepsWrittenFor }: Draft,
  generatedOrder: readonly string[],
  planned: readonly { id: string; title: string }[],
): DraftStep[] {
  const titles = new Map(planned.map(({ id, title }) => [id, title]));
  const entryFor = (id: string, former?: DraftStep): DraftStep => ({
    ...former,
    ...generatedEntry({ id, title: titles.get(id) ?? id }),
  });
  if (!steps) return generatedOrder.map((id) => entryFor(id));
  return followOperations(steps, stepsWrittenFor ?? generatedOrder, generatedOrder, {
    idOf: generatedIdOf,
    isEdited,
    entryFor,
  });
}

export function isEdited(entry: DraftStep): boolean {
  return entry.type === 'generated' && Object.values(entry.edit ?? {}).some((text) => text.trim());
}
