import { isNode } from '../../inventory';
import type { Cluster, NodeFact, ObservationOf } from '../../model';
import { normalAddress } from '../endpoints';
import { mergeListings, type Merged } from './newest';

export interface LiveNodes extends Merged<NodeFact> {
  /** Each host's Node, which may go by another name than the inventory gives it. */
  byHost: Map<string, NodeFact>;
  /** Nodes that match no host. */
  strangers: NodeFact[];
}

/** A list that does not say how it was asked for may be of one role only. */
function looksFull(cluster: Cluster, nodes: readonly NodeFact[]): boolean {
  const controlPlanes = new Set(
    cluster.roles['control-plane'].map((host) => cluster.machine(host).nodeName),
  );
  const isControlPlane = (node: NodeFact): boolean =>
    node.controlPlane || controlPlanes.has(node.name);
  const hosts = cluster.hosts.filter((host) => isNode(cluster, host));
  const hasWorkers = hosts.length > controlPlanes.size;
  return (
    nodes.length * 2 > hosts.length &&
    nodes.some(isControlPlane) &&
    (!hasWorkers || !nodes.every(isControlPlane))
  );
}

/** A table says less than JSON. Labels, sizes and addresses seldom change, so they are kept. */
function withEarlierDetail(listings: readonly ObservationOf<'nodes'>[]): ObservationOf<'nodes'>[] {
  const known = new Map<string, NodeFact>();
  return listings.map((listing) => ({
    ...listing,
    items: listing.items.map((node) => {
      const earlier = known.get(node.name);
      const isStillSilent =
        !node.scheduling && node.state === 'not-ready' && earlier?.state === 'silent';
      const merged: NodeFact = { ...earlier, ...node, ...(isStillSilent && { state: 'silent' }) };
      known.set(node.name, merged);
      return merged;
    }),
  }));
}

export function ownAddresses(cluster: Cluster, host: string): string[] {
  const { address, bindAddress } = cluster.machine(host);
  return [bindAddress, address].filter((one) => one !== null).map(normalAddress);
}

/** A Node reports the address that its host binds to, which only `ip` tells. */
export function bindsAsDeclared(cluster: Cluster, host: string): boolean {
  const { bindAddress, addressPresumed } = cluster.machine(host);
  return bindAddress !== null && !addressPresumed;
}

/** The Node is at none of the addresses that the inventory declares for its host. */
export function isMisplaced(cluster: Cluster, host: string, { addresses }: NodeFact): boolean {
  if (!addresses || !bindsAsDeclared(cluster, host)) return false;
  return !ownAddresses(cluster, host).some((address) => addresses.includes(address));
}

const shortName = (name: string): string =>
  /^[\d.]+$/.test(name) ? name : name.split('.')[0]!.toLowerCase();

/** The surest signs first: name and address, then address, then name, then name without domain. */
function matchHosts(cluster: Cluster, nodes: readonly NodeFact[]): Map<string, NodeFact> {
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const byShortName = new Map(nodes.map((node) => [shortName(node.name), node]));
  const byAddress = new Map(
    nodes.flatMap((node) => (node.addresses ?? []).map((one) => [one, node] as const)),
  );
  const named = (host: string): NodeFact | undefined => byName.get(cluster.machine(host).nodeName);
  const isAt = (host: string, node: NodeFact | undefined): boolean =>
    ownAddresses(cluster, host).some((address) => node?.addresses?.includes(address));
  const finders: ((host: string) => NodeFact | undefined)[] = [
    (host) => (isAt(host, named(host)) ? named(host) : undefined),
    (host) =>
      ownAddresses(cluster, host)
        .map((address) => byAddress.get(address))
        .find(Boolean),
    named,
    (host) => {
      const node = byShortName.get(shortName(host));
      return node?.addresses && ownAddresses(cluster, host).length > 0 ? undefined : node;
    },
  ];

  const byHost = new Map<string, NodeFact>();
  const taken = new Set<NodeFact>();
  const hosts = cluster.hosts.filter((host) => isNode(cluster, host));
  for (const find of finders) {
    for (const host of hosts) {
      const node = byHost.has(host) ? undefined : find(host);
      if (!node || taken.has(node)) continue;
      byHost.set(host, node);
      taken.add(node);
    }
  }
  return byHost;
}

export function liveNodes(
  cluster: Cluster,
  listings: readonly ObservationOf<'nodes'>[],
): LiveNodes {
  const merged = mergeListings(withEarlierDetail(listings), ({ items }) =>
    looksFull(cluster, items),
  );
  const byHost =
    merged.items.length > 0 ? matchHosts(cluster, merged.items) : new Map<string, NodeFact>();
  const matched = new Set(byHost.values());
  return { ...merged, byHost, strangers: merged.items.filter((node) => !matched.has(node)) };
}
