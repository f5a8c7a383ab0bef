import { ownAddresses } from '../../evidence';
import { isIpv4 } from '../../inventory';
import { listed, type Cluster } from '../../model';
import type { Report } from '../rule';

const isEdge = (address: string): boolean => /\.(0|255)$/.test(address);
const slash16 = (address: string): string => address.split('.', 2).join('.');

/** A range counts up the address for SSH too. */
const addressesOf = (cluster: Cluster, host: string): string[] =>
  [...new Set([...ownAddresses(cluster, host), cluster.machine(host).sshHost])].filter(isIpv4);

function nextTo(edge: string): string[] {
  const [a, b, c, d] = edge.split('.').map(Number) as [number, number, number, number];
  const ends = d === 0 ? [`${c - 1}.255`, `${c}.1`] : [`${c}.254`, `${c + 1}.0`];
  return ends.map((end) => `${a}.${b}.${end}`);
}

/** Addresses that were counted up, by a range or in a spreadsheet, onto .255 or .0. */
export function subnetEdgeReports(start: Cluster, end: Cluster, joining: string[]): Report[] {
  const newcomers = joining.flatMap((host) =>
    addressesOf(end, host).map((address) => ({ host, address })),
  );
  const taken = new Set(newcomers.map(({ address }) => address));
  const counted = newcomers.filter(
    ({ address }) => isEdge(address) && nextTo(address).some((one) => taken.has(one)),
  );
  if (counted.length === 0) return [];

  // A host that already works at such an address shows that its network is wider.
  const inUse = [...start.inventory.hosts.keys()].flatMap((host) => addressesOf(start, host));
  const wide = new Set(inUse.filter(isEdge).map(slash16));
  const found = counted.filter(({ address }) => !wide.has(slash16(address)));
  if (found.length === 0) return [];
  const who = listed(found.map(({ host, address }) => `${host} at ${address}`));
  return [
    {
      severity: 'acknowledge',
      message: `The new addresses reach the edge of a /24: ${who}. In a /24 or smaller, .255 is the broadcast address and .0 the network’s.`,
      fix: 'Split the range to skip .255 and .0, unless the subnet is wider.',
      hosts: [...new Set(found.map(({ host }) => host))],
    },
  ];
}
