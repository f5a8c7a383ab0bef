import ipaddr from 'ipaddr.js';
import { ownAddresses } from '../../evidence';
import { booleanVar, isIpAddress, stringVar, valueVar } from '../../inventory';
import { listed, type Cluster, type Value } from '../../model';
import { whereSet } from '../inventory/nodes';
import { parseSubnet } from '../inventory/subnets';
import type { PlanRule, Report } from '../rule';
import { subnetEdgeReports } from './subnet-edge';
import { eventsOf, hostsIn } from './trace-queries';

/** Addresses that something other than a node answers on. */
interface Reservation {
  variable: string;
  owner: string;
  /** Each is an address, a network, or `first-last`. */
  ranges: (Value | undefined)[];
  /** In use for certain, where an address of a pool may be free for now. */
  isTaken?: boolean;
}

const field = (value: Value | undefined, key: string): Value | undefined =>
  value instanceof Map ? value.get(key) : undefined;

function items(value: Value | undefined): Value[] {
  if (value instanceof Map) return [...value.values()];
  return Array.isArray(value) ? value : [];
}

function reservationsOf({ view, settings }: Cluster, host: string): Reservation[] {
  const read = (name: string): Value | undefined => valueVar(view, host, name);
  const isOn = (name: string): boolean => booleanVar(view, host, name) === true;
  const plain = (variable: string, owner: string, isTaken = false): Reservation => ({
    variable,
    owner,
    ranges: [stringVar(view, host, variable)],
    isTaken,
  });
  const metalLb = items(field(read('metallb_config'), 'address_pools')).flatMap((pool) =>
    items(field(pool, 'ip_range')),
  );
  const cilium = items(read('cilium_loadbalancer_ip_pools')).flatMap((pool) => [
    ...items(field(pool, 'cidrs')),
    ...items(field(pool, 'ranges')).map((one) => `${field(one, 'start')}-${field(one, 'stop')}`),
  ]);
  const balancer = field(read('loadbalancer_apiserver'), 'address');
  return [
    isOn('kube_vip_enabled') && plain('kube_vip_address', 'kube-vip', true),
    { variable: 'loadbalancer_apiserver', owner: 'the API’s balancer', ranges: [balancer] },
    isOn('metallb_enabled') && { variable: 'metallb_config', owner: 'MetalLB', ranges: metalLb },
    settings.hasCilium && {
      variable: 'cilium_loadbalancer_ip_pools',
      owner: 'Cilium',
      ranges: cilium,
    },
    isOn('enable_nodelocaldns') && plain('nodelocaldns_ip', 'each node’s DNS cache', true),
    plain('kube_service_addresses', 'Services'),
    plain('kube_service_addresses_ipv6', 'Services'),
    plain('kube_pods_subnet', 'pods'),
    plain('kube_pods_subnet_ipv6', 'pods'),
  ].filter((one) => one !== false);
}

function asNumber(address: string): bigint {
  const bytes = ipaddr.parse(address).toByteArray();
  // The leading byte keeps the two families apart.
  return [bytes.length, ...bytes].reduce((sum, byte) => sum * 256n + BigInt(byte), 0n);
}

function holds(range: Value | undefined, address: string): boolean {
  if (typeof range !== 'string' || !isIpAddress(address)) return false;
  const subnet = parseSubnet(range);
  const parsed = ipaddr.parse(address);
  if (subnet)
    return parsed.kind() === subnet.address.kind() && parsed.match(subnet.address, subnet.prefix);
  const [first = '', last = first] = range.split('-').map((part) => part.trim());
  if (!isIpAddress(first) || !isIpAddress(last)) return false;
  return asNumber(first) <= asNumber(address) && asNumber(address) <= asNumber(last);
}

export const virtualAddress: PlanRule = {
  id: 'virtual-address',
  title: 'A new host’s address belongs to nothing else',
  severity: 'block',
  firesWhen:
    'A joining host’s address is kube-vip’s or the balancer’s, or lies in a pool of MetalLB or Cilium, or in the Service or pod network; or a range counts up to .255 or .0.',
  why: 'Such an address looks free in the inventory and may even answer SSH. Once two machines claim it, traffic for the API or a Service goes to the wrong one.',
  fix: 'Give the host another address, or take its address out of the pool.',
  upstream: [
    'roles/kubernetes-apps/metallb/templates/pools.yaml.j2',
    'roles/kubernetes/node/templates/manifests/kube-vip.manifest.j2',
  ],
  checkPlan({ cluster: start, trace }) {
    const { cluster } = trace.end;
    const [reader] = cluster.roles['control-plane'];
    const joining = hostsIn(eventsOf(trace, 'joined'));
    if (joining.length === 0 || reader === undefined) return 'not-applicable';
    // An address that a leaving host hands on is no worse than it was.
    const inherited = new Set(
      trace.end.exits.flatMap(({ host }) =>
        start.rolesOf(host).length > 0 ? ownAddresses(start, host) : [],
      ),
    );
    const reservations = reservationsOf(cluster, reader);
    const clashes = joining.flatMap((host) =>
      [...new Set(ownAddresses(cluster, host))].flatMap((address) => {
        const reserved = reservations.find(({ ranges }) =>
          ranges.some((one) => holds(one, address)),
        );
        return reserved && !inherited.has(address) ? [{ host, address, reserved }] : [];
      }),
    );
    const reports = reservations.flatMap((reserved): Report[] => {
      const found = clashes.filter((clash) => clash.reserved === reserved);
      if (found.length === 0) return [];
      const { variable, owner, isTaken } = reserved;
      const who = listed(found.map(({ host, address }) => `${host} at ${address}`));
      return [
        {
          severity: isTaken ? 'block' : 'acknowledge',
          message: `${who} would join on an address that ${variable} gives to ${owner}.`,
          fix: `Give the host an address outside ${variable}.`,
          hosts: hostsIn(found),
          at: whereSet(cluster.view, reader, variable),
        },
      ];
    });
    return [...reports, ...subnetEdgeReports(start, cluster, joining)];
  },
};
