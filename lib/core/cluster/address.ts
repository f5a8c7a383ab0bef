import ipaddr from 'ipaddr.js';

export const ETCD_PORTS = {
  main: { client: 2379, peer: 2380 },
  events: { client: 2383, peer: 2382 },
} as const;
export type EtcdClusterName = keyof typeof ETCD_PORTS;

export function isIpAddress(text: string): boolean {
  return (
    ipaddr.IPv4.isValidFourPartDecimal(text) ||
    (/^[\da-f:.]+$/i.test(text) && ipaddr.IPv6.isValid(text))
  );
}

export function isLoopback(address: string): boolean {
  return ipaddr.parse(address).range() === 'loopback';
}

export function endpoint(address: string, port: number): string {
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}

export function httpsUrl(address: string, port: number): string {
  return `https://${endpoint(address, port)}`;
}
