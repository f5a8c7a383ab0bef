import type { EvidenceKind, Listing, Observation, ObservationOf } from '../../model';

/** Oldest first. Of two with the same time, the one given later counts as newer. */
export function inTimeOrder(observations: readonly Observation[]): Observation[] {
  return observations.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

export function ofKind<Kind extends EvidenceKind>(
  observations: readonly Observation[],
  kind: Kind,
): ObservationOf<Kind>[] {
  return observations.filter((one): one is ObservationOf<Kind> => one.kind === kind);
}

export function oldest(times: readonly (string | null | undefined)[]): string | undefined {
  const known = times.filter((time) => typeof time === 'string');
  return known.reduce<string | undefined>(
    (first, time) => (first === undefined || Date.parse(time) < Date.parse(first) ? time : first),
    undefined,
  );
}

export interface Merged<Item> {
  items: Item[];
  /** What is not among the items does not exist. */
  complete: boolean;
  /** Of the oldest listing in use; undefined where there is none. */
  at: string | undefined;
  timeOf(item: Item): string;
}

export function qualifiedName(item: { name: string; namespace?: string }): string {
  return item.namespace === undefined ? item.name : `${item.namespace}/${item.name}`;
}

/** The newest full listing, brought up to date by the partial ones that follow it. */
export function mergeListings<Of extends Listing>(
  listings: readonly Of[],
  looksFull: (listing: Of) => boolean,
): Merged<Of['items'][number]> {
  const base = listings.findLastIndex(
    (one) => one.scope === 'all' || (one.scope === 'unstated' && looksFull(one)),
  );
  const newest = new Map<string, { item: Of['items'][number]; at: string }>();
  for (const { items, at } of listings.slice(Math.max(base, 0))) {
    for (const item of items) newest.set(qualifiedName(item), { item, at });
  }
  const entries = [...newest.values()];
  return {
    items: entries.map(({ item }) => item),
    complete: base >= 0,
    at: listings[base]?.at ?? oldest(entries.map(({ at }) => at)),
    timeOf: (item) => newest.get(qualifiedName(item))!.at,
  };
}
