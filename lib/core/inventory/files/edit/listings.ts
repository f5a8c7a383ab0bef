import type { Inventory } from '../../../model';
import { append } from '../collections';
import type { Listing } from '../read/builder';

/** The entries that name each of these hosts. */
export function listingsByHost<Kind extends Listing>(
  listings: readonly Kind[],
  hosts: Iterable<string>,
): ReadonlyMap<string, Kind[]> {
  const wanted = new Set(hosts);
  const byHost = new Map<string, Kind[]>();
  const isWanted = (host: string): boolean => wanted.has(host);
  for (const listing of listings.filter((one) => one.hosts.some(isWanted))) {
    for (const host of listing.hosts.filter(isWanted)) append(byHost, host, listing);
  }
  return byHost;
}

/** Unlike `Group.hosts`, this keeps hosts that stand at the top of the file and in a group too. */
export function listedHosts(
  { groups }: Inventory,
  listings: readonly Listing[],
): Map<string, readonly string[]> {
  const listed = new Map([...groups.values()].map(({ name, hosts }) => [name, hosts]));
  const atTop = listings.filter(({ group }) => group === 'ungrouped');
  return listed.set('ungrouped', [...new Set(atTop.flatMap(({ hosts }) => hosts))]);
}
