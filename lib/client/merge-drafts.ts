import type { Draft, DraftOperation } from '@/lib/contract/draft';
import { BOARD_NOTES, type BoardNote } from '@/lib/core/model';

/** Something that both authors changed, each in another way. */
export interface Clash {
  what: string;
  mine: unknown;
  theirs: unknown;
}

function sorted(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const isSame = (a: unknown, b: unknown): boolean =>
  JSON.stringify(a, sorted) === JSON.stringify(b, sorted);

/** Joins two edits of `base`. Where they clash, `prefer` decides, and the clash is listed. */
export function mergeDrafts(
  { base, mine, theirs }: Record<'base' | 'mine' | 'theirs', Draft>,
  prefer: 'mine' | 'theirs',
): { draft: Draft; clashes: Clash[] } {
  const clashes: Clash[] = [];
  function pick<Value>(what: string, of: (draft: Draft) => Value): Value {
    const sides = { mine: of(mine), theirs: of(theirs) };
    if (isSame(sides.mine, of(base))) return sides.theirs;
    if (isSame(sides.theirs, of(base)) || isSame(sides.mine, sides.theirs)) return sides.mine;
    clashes.push({ what, ...sides });
    return sides[prefer];
  }
  function pickEach<Value>(
    of: (draft: Draft) => Record<string, Value | undefined>,
    what: (key: string) => string,
  ): [string, Value][] {
    const records = new Map([base, mine, theirs].map((draft) => [draft, of(draft)]));
    return Object.keys({ ...of(theirs), ...of(mine) }).flatMap((key) => {
      const value = pick(what(key), (draft) => records.get(draft)?.[key]);
      return value === undefined ? [] : [[key, value]];
    });
  }

  // The prefix keeps a key such as "2" from being moved to the front.
  const operations = pickEach<DraftOperation>(
    (draft) => Object.fromEntries(draft.operations.map((one) => [`#${one.key}`, one])),
    () => 'An operation',
  );
  const down = pickEach(
    (draft) => Object.fromEntries(draft.unreachable.map((host) => [host, true])),
    String,
  );
  const steps = pick('The steps', (side) => side.steps);
  const draft: Draft = {
    title: pick('The title', ({ title }) => title),
    description: pick('Why', ({ description }) => description),
    window: pick('The window', ({ window }) => window),
    board: Object.fromEntries(
      pickEach(
        ({ board }) => board,
        (note) => BOARD_NOTES[note as BoardNote],
      ),
    ),
    unreachable: down.map(([host]) => host),
    state: pick('The state of the cluster', ({ state }) => state),
    operations: operations.map(([, operation]) => operation),
    waves: {
      size: pick('The size of a wave', ({ waves }) => waves.size),
      by: pick('What a wave stays within', ({ waves }) => waves.by),
      apart: pick('The groups kept apart', ({ waves }) => waves.apart),
      gate: pick('The gate', ({ waves }) => waves.gate),
      before: pick('The command before each wave', ({ waves }) => waves.before),
      after: pick('The command after each wave', ({ waves }) => waves.after),
    },
    steps,
    // It describes the list, so it comes from the same side.
    stepsWrittenFor: (steps === mine.steps ? mine : theirs).stepsWrittenFor,
    estimates: Object.fromEntries(
      pickEach(
        ({ estimates }) => estimates,
        () => 'An estimate',
      ),
    ),
    preview: pick('The preview run', ({ preview }) => preview),
  };
  return { draft, clashes };
}
