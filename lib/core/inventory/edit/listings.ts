import { append, cached } from '../collections';
import type { Listing } from '../read/builder';

const indexByHost = cached((listings: readonly Listing[]) => {
  const byHost = new Map<string, Listing[]>();
  for (const listing of listings) {
    for (const host of listing.hosts) append(byHost, host, listing);
  }
  return byHost;
});

export function listingsByHost<Kind extends Listing>(
  listings: readonly Kind[],
): ReadonlyMap<string, Kind[]> {
  return indexByHost(listings) as Map<string, Kind[]>;
}

/** Unlike `Group.hosts`, this keeps hosts that stand at the top of the file and in a group too. */
export function listedHosts(listings: readonly Listing[]): Map<string, string[]> {
  const byGroup = new Map<string, string[]>();
  for (const { group, hosts } of listings) {
    for (const host of hosts) append(byGroup, group, host);
  }
  return new Map([...byGroup].map(([group, hosts]) => [group, [...new Set(hosts)]]));
}
