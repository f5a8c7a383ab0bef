import type { ValueMap } from '../../../model';
import { sameOrder } from '../collections';
import { splitPort } from '../host-address';
import { splitHostRange } from '../host-range';
import type { Listing } from '../read/builder';
import type { Link } from './layout';

/** How the hosts that a group lists itself change. A host that moves is taken and put back. */
export interface ListChange {
  taken: Set<string>;
  first: string[];
  last: string[];
}

/** What a writer has to do to the hosts file. */
export interface Changes {
  lists: Map<string, ListChange>;
  unlinked: readonly Link[];
  /** Their old entries are gone for good, even if the name comes back. */
  removed: ReadonlySet<string>;
  /** To be taken out of any range, so that their variables can be set. */
  singledOut: ReadonlySet<string>;
  /** The variables of each new host, and the group under which to write them. */
  inline: ReadonlyMap<string, { group: string; vars: ValueMap }>;
}

/** Variables to set on entries that each name one host. */
export type Assignments = ReadonlyMap<Listing, ValueMap>;

/** Leaves in place the longest stretch of `after` that `before` already has in order. */
export function listChange(
  before: readonly string[],
  after: readonly string[],
  removed: ReadonlySet<string>,
): ListChange | undefined {
  const remaining = removed.size > 0 ? before.filter((host) => !removed.has(host)) : before;
  if (sameOrder(remaining, after.slice(0, remaining.length))) {
    const taken = new Set(before.filter((host) => removed.has(host)));
    const last = after.slice(remaining.length);
    return taken.size + last.length > 0 ? { taken, first: [], last } : undefined;
  }
  const ranks = new Map(before.map((host, rank) => [host, removed.has(host) ? -1 : rank]));
  let kept = { start: 0, end: 0 };
  let start = 0;
  after.forEach((host, index) => {
    const rank = ranks.get(host) ?? -1;
    if (rank < 0) start = index + 1;
    else if (index > start && rank < ranks.get(after[index - 1]!)!) start = index;
    if (index + 1 - start > kept.end - kept.start) kept = { start, end: index + 1 };
  });
  const staying = new Set(after.slice(kept.start, kept.end));
  return {
    taken: new Set(before.filter((host) => !staying.has(host))),
    first: after.slice(0, kept.start),
    last: after.slice(kept.end),
  };
}

/** The listing's pattern with another name or range in it, and the same port. */
export function withPort({ pattern }: Listing, address: string): string {
  return pattern.replace(splitPort(pattern).address, () => address);
}

/** The patterns that take a listing's place; undefined where it stays as it is. */
export function remainingPatterns(listing: Listing, changes: Changes): string[] | undefined {
  const taken = changes.lists.get(listing.group)?.taken;
  if (!listing.pattern.includes('[') && !taken?.has(listing.hosts[0]!)) return undefined;
  const { address } = splitPort(listing.pattern);
  const isRange = address.includes('[');
  const apart = listing.hosts.filter(
    (host) => taken?.has(host) || (isRange && changes.singledOut.has(host)),
  );
  if (apart.length === 0) return undefined;
  return splitHostRange(address, new Set(apart))
    .filter((piece) => !taken?.has(piece))
    .map((piece) => withPort(listing, piece));
}

export type Arrival<Kind extends Listing> =
  { pattern: string; movedFrom: Kind } | { pattern: string; movedFrom?: undefined; vars: ValueMap };

/** What to write for the hosts that come to stand first or last in a group. */
export function arrivals<Kind extends Listing>(
  group: string,
  hosts: readonly string[],
  listingsByHost: ReadonlyMap<string, Kind[]>,
  changes: Changes,
): Arrival<Kind>[] {
  return hosts.flatMap((host): Arrival<Kind>[] => {
    const earlier = changes.removed.has(host) ? [] : (listingsByHost.get(host) ?? []);
    const moved = earlier.filter((listing) => listing.group === group);
    if (moved.length > 0) {
      return moved.map((listing) => ({ pattern: withPort(listing, host), movedFrom: listing }));
    }
    const inline = changes.inline.get(host);
    // Only a host's first mention can give it a port, and this one may come to be the first.
    const pattern = earlier[0] ? withPort(earlier[0], host) : host;
    return [{ pattern, vars: inline?.group === group ? inline.vars : new Map() }];
  });
}
