import ipaddr from 'ipaddr.js';
import { ETCD_PORTS, isIpAddress, type EtcdClusterName } from '../inventory';

const ENDPOINT = /^(?:\w+:\/\/)?(?:\[([^\]]+)\]|([^:/\s]+))(?::(\d+))?/;

/** One spelling for each address, as IPv6 has many. */
export function normalAddress(address: string): string {
  return isIpAddress(address) ? ipaddr.parse(address).toString() : address.toLowerCase();
}

/** The address or name in a URL or in `address:port`. */
export function addressOf(url: string): string {
  const [, bracketed, plain] = ENDPOINT.exec(url) ?? [];
  return normalAddress(bracketed ?? plain ?? url);
}

export function portOf(url: string): number {
  return Number(ENDPOINT.exec(url)?.[3]);
}

export function isLocal(url: string): boolean {
  return /^(127\.0\.0\.1|::1|localhost|0\.0\.0\.0)$/.test(addressOf(url));
}

export function etcdClusterOf(urls: readonly string[]): EtcdClusterName | null {
  const ports = urls.map(portOf);
  const uses = (which: EtcdClusterName): boolean =>
    Object.values(ETCD_PORTS[which]).some((port) => ports.includes(port));
  if (uses('main')) return 'main';
  return uses('events') ? 'events' : null;
}
