// Only etcdctl's JSON names its cluster. Other output gives itself away by whom it lists.
import type { Cluster, Observation, ObservationOf } from '../../model';
import { addressOf, isLocal } from '../endpoints';
import { inTimeOrder, ofKind } from '../live/newest';
import { isMisplaced, liveNodes, type LiveNodes } from '../live/nodes';
import { hostAt } from '../live/seats';

/** `untold`: it names no machine, or the inventory has nothing to compare its addresses with. */
export type Origin = 'ours' | 'foreign' | 'untold';

function etcdUrlsIn(one: Observation): string[] {
  if (one.kind === 'etcd-members') return one.items.flatMap(({ peerUrls }) => peerUrls);
  const isPerMember = one.kind === 'etcd-health' || one.kind === 'etcd-status';
  return isPerMember ? one.items.map(({ endpoint }) => endpoint) : [];
}

function etcdAddressesIn(one: Observation): string[] {
  return etcdUrlsIn(one)
    .filter((url) => !isLocal(url))
    .map(addressOf);
}

function nodeNamesIn(one: Observation): string[] {
  switch (one.kind) {
    case 'nodes':
    case 'api-servers':
      return one.items.map(({ name }) => name);
    case 'pods':
    case 'attachments':
      return one.items.flatMap(({ node }) => node ?? []);
    default:
      return [];
  }
}

/** The addresses of the etcd members, or the names of the Nodes, that an output speaks of. */
export function machinesIn(one: Observation): string[] {
  return [...new Set([...etcdAddressesIn(one), ...nodeNamesIn(one)])];
}

/** Kubespray's sample names its hosts node1, node2, … in every cluster; addresses tell them apart. */
function listsOurNodes(cluster: Cluster, listing: ObservationOf<'nodes'>): boolean {
  const pairs = [...liveNodes(cluster, [listing]).byHost];
  if (pairs.length <= 1) return pairs.length === 1;
  return pairs.some(([host, node]) => !isMisplaced(cluster, host, node));
}

/** Tells which cluster an output is from, by the inventory and by the evidence beside it. */
export class Origins {
  private readonly nodes: LiveNodes;
  private readonly naming = new Set<Observation>();
  /** Strays too: machines that the inventory lacks, and that were listed beside its hosts. */
  private readonly machines = new Set<string>();

  constructor(
    private readonly cluster: Cluster,
    evidence: readonly Observation[],
  ) {
    const listings = ofKind(inTimeOrder(evidence), 'nodes');
    const ourListings = listings.filter((listing) => listsOurNodes(cluster, listing));
    this.nodes = liveNodes(cluster, ourListings);
    for (const one of evidence) {
      const isOurs = one.kind === 'nodes' ? ourListings.includes(one) : this.namesAHost(one);
      if (!isOurs) continue;
      this.naming.add(one);
      for (const machine of this.marksOf(one)) this.machines.add(machine);
    }
  }

  of(one: Observation): Origin {
    if (this.naming.has(one) || this.isOfKnownMachines(one)) return 'ours';
    if (machinesIn(one).length === 0) return 'untold';
    return 'cluster' in one && !this.knowsEtcdAddresses() ? 'untold' : 'foreign';
  }

  private namesAHost(one: Observation): boolean {
    const { cluster, nodes } = this;
    const hosts = [...new Set([...cluster.etcdHosts, ...cluster.hosts])];
    if (etcdAddressesIn(one).some((address) => hostAt(cluster, nodes, hosts, [address]))) {
      return true;
    }
    const names = new Set(nodeNamesIn(one));
    return (
      names.size > 0 && cluster.hosts.some((host) => names.has(cluster.machine(host).nodeName))
    );
  }

  private marksOf(one: Observation): string[] {
    const members = one.kind === 'etcd-members' ? one.items : [];
    const clientUrls = members.flatMap((member) => member.clientUrls);
    return [...machinesIn(one), ...clientUrls.map(addressOf)];
  }

  private isOfKnownMachines(one: Observation): boolean {
    if (one.kind !== 'nodes') return machinesIn(one).some((mark) => this.machines.has(mark));
    // A host's name at another address is what sets this list apart, so it cannot vouch for it.
    const strays = new Set(this.nodes.strangers.map(({ name }) => name));
    return one.items.some(({ name, addresses }) => (addresses ? strays : this.machines).has(name));
  }

  private knowsEtcdAddresses(): boolean {
    const { cluster, nodes } = this;
    return cluster.etcdHosts.every(
      (host) => cluster.machine(host).peerAddress ?? nodes.byHost.get(host)?.addresses,
    );
  }
}
