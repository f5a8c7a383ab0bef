import ipaddr from 'ipaddr.js';

export const ETCD_PORTS = {
  main: { client: 2379, peer: 2380 },
  events: { client: 2383, peer: 2382 },
} as const;
export type EtcdClusterName = keyof typeof ETCD_PORTS;

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const IPV4 = new RegExp(String.raw`^${OCTET}(?:\.${OCTET}){3}$`);

/** Four decimal parts, with no leading zeros. */
export function isIpv4(text: string): boolean {
  return IPV4.test(text);
}

export function isIpAddress(text: string): boolean {
  return isIpv4(text) || (/^[\da-f:.]+$/i.test(text) && ipaddr.IPv6.isValid(text));
}

export function isLoopback(address: string): boolean {
  if (isIpv4(address)) return address.startsWith('127.');
  return ipaddr.parse(address).range() === 'loopback';
}

export function endpoint(address: string, port: number): string {
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}

export function httpsUrl(address: string, port: number): string {
  return `https://${endpoint(address, port)}`;
}
