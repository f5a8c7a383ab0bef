export interface Entries<Entry> {
  /** The planner's step that an entry stands for, if it stands for one. */
  idOf(entry: Entry): string | undefined;
  isEdited(entry: Entry): boolean;
  /** An entry for that step. Given the entry whose place it takes, it keeps that one's edit. */
  entryFor(id: string, former?: Entry): Entry;
}

/** Like steps are named alike, as `join:w4` and `join:w7`. Of a step that is gone, no more is known. */
const seriesOf = (id: string): string => id.split(/[:~]/, 1)[0]!;

/** Each step that goes is paired with the next of its series that comes. */
function successors(before: readonly string[], now: readonly string[]): Map<string, string> {
  const [known, generated] = [new Set(before), new Set(now)];
  const come = now.filter((id) => !known.has(id));
  const pairs = new Map<string, string>();
  for (const gone of before.filter((id) => !generated.has(id))) {
    const index = come.findIndex((id) => seriesOf(id) === seriesOf(gone));
    if (index >= 0) pairs.set(gone, come.splice(index, 1)[0]!);
  }
  return pairs;
}

/** Sorts the entries that have a place in `order`. Each of the others stays behind its forerunner. */
export function inOrderOf<Entry>(
  order: readonly string[],
  entries: readonly Entry[],
  idOf: Entries<Entry>['idOf'],
): Entry[] {
  let place = -1;
  const placed = entries.map((entry) => {
    const index = order.indexOf(idOf(entry) ?? '');
    if (index >= 0) place = index;
    return { entry, place };
  });
  return placed.sort((a, b) => a.place - b.place).map(({ entry }) => entry);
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
  const listed = new Set(entries.map(idOf));
  const next = successors(before, now);
  const kept = entries.flatMap((entry) => {
    const id = idOf(entry);
    if (id === undefined || generated.has(id) || !known.has(id)) return [entry];
    const successor = next.get(id);
    if (successor !== undefined && !listed.has(successor)) return [entryFor(successor, entry)];
    // An edit is never dropped unseen: with no successor it stays, to be reported.
    return isEdited(entry) ? [entry] : [];
  });

  // An author who moved no step leaves the order to the planner.
  const movedNone = inOrderOf(before, entries, idOf).every((entry, at) => entry === entries[at]);
  const list = movedNone ? inOrderOf(now, kept, idOf) : kept;
  let place = 0;
  for (const id of now) {
    const found = list.findIndex((entry) => idOf(entry) === id);
    if (found >= 0) place = found + 1;
    else if (!known.has(id)) list.splice(place++, 0, entryFor(id));
  }
  return list;
}
