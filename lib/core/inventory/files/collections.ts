export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

export function sameOrder(left: readonly string[], right: readonly string[]): boolean {
  return left.length === right.length && left.every((name, index) => name === right[index]);
}

/** Remembers a result for as long as its immutable argument lives. */
export function cached<Key extends object, Result>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}

/** The names of a list that never changes, indexed once however often it is searched. */
export const setOf = cached((names: readonly string[]): ReadonlySet<string> => new Set(names));

/** The lists joined, with each name where it first comes. No list may repeat a name itself. */
export function union(lists: readonly (readonly string[])[]): readonly string[] {
  const filled = lists.filter((list) => list.length > 0);
  const last = filled.pop() ?? [];
  if (filled.length === 0) return last;
  // The last list is usually the long one, and need not be indexed.
  const earlier = new Set(([] as string[]).concat(...filled));
  return [...earlier].concat(last.filter((name) => !earlier.has(name)));
}

/** So few names are found sooner by a search for each than through an index. */
export const FEW = 16;

/** The names that are in `wanted`, in their own order. A few are looked for, to spare a long walk. */
export function among(names: readonly string[], wanted: ReadonlySet<string>): string[] {
  if (wanted.size > FEW) return names.filter((name) => wanted.has(name));
  const places = [...wanted].map((name) => names.indexOf(name)).filter((place) => place >= 0);
  return places.sort((a, b) => a - b).map((place) => names[place]!);
}
