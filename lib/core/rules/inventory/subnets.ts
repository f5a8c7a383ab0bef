import ipaddr from 'ipaddr.js';
import { booleanVar } from '../../inventory';
import type { RunView } from '../../model';

export interface Subnet {
  address: ipaddr.IPv4 | ipaddr.IPv6;
  prefix: number;
}

export function parseSubnet(text: unknown): Subnet | undefined {
  if (typeof text !== 'string') return undefined;
  if (!ipaddr.IPv4.isValidCIDRFourPartDecimal(text) && !ipaddr.IPv6.isValidCIDR(text))
    return undefined;
  const [address, prefix] = ipaddr.parseCIDR(text);
  return { address, prefix };
}

export function firstAddress({ address, prefix }: Subnet): string {
  const family = address.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
  return family.networkAddressFromCIDR(`${address.toString()}/${prefix}`).toString();
}

export function liesWithin(inner: Subnet, outer: Subnet): boolean {
  return (
    inner.address.kind() === outer.address.kind() &&
    inner.prefix >= outer.prefix &&
    inner.address.match(outer.address, outer.prefix)
  );
}

/** Older releases have no switches for the two stacks: IPv4 is on, and dual stack adds IPv6. */
export function usesStack(view: RunView, host: string, stack: 'ipv4' | 'ipv6'): boolean {
  const flag = (name: string): boolean | undefined => booleanVar(view, host, name);
  if (stack === 'ipv4') return flag('ipv4_stack') !== false;
  return flag('ipv6_stack') ?? flag('enable_dual_stack_networks') ?? false;
}
