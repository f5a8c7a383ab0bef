import { diffArrays } from 'diff';

interface Entries<Entry> {
  /** The planner's step that an entry stands for, if it stands for one. */
  idOf(entry: Entry): string | undefined;
  isEdited(entry: Entry): boolean;
  /** An entry for that step. Given an edited one, it keeps the edit. */
  entryFor(id: string, edited?: Entry): Entry;
}

/** A step that goes is paired with the one that comes in its place. */
function successors(before: readonly string[], now: readonly string[]): Map<string, string> {
  const parts = diffArrays([...before], [...now]);
  const pairs = parts.flatMap(({ removed, value }, index) => {
    const next = parts[index + 1];
    if (!removed || !next?.added) return [];
    return value.slice(0, next.value.length).map((id, at) => [id, next.value[at]!] as const);
  });
  return new Map(pairs);
}

/**
 * Keeps an author's list in step with operations that have changed since it was written. A step
 * that is no longer generated goes, and a new one comes in behind its forerunner.
 */
export function followOperations<Entry>(
  entries: readonly Entry[],
  before: readonly string[],
  now: readonly string[],
  { idOf, isEdited, entryFor }: Entries<Entry>,
): Entry[] {
  const [known, generated] = [new Set(before), new Set(now)];
  const next = successors(before, now);
  const list = entries.flatMap((entry) => {
    const id = idOf(entry);
    if (id === undefined || generated.has(id) || !known.has(id)) return [entry];
    // An edit is never dropped unseen: with no successor it stays, to be reported.
    return isEdited(entry) ? [entryFor(next.get(id) ?? id, entry)] : [];
  });
  let place = 0;
  for (const id of now) {
    const found = list.findIndex((entry) => idOf(entry) === id);
    if (found >= 0) place = found + 1;
    else if (!known.has(id)) list.splice(place++, 0, entryFor(id));
  }
  return list;
}
