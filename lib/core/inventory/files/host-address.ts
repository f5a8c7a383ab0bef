import { limitError, LIMITS } from './limits';

const RANGE = /\[(?:[a-z]:[a-z]|\d+:\d+)(?::\d+)?\]/gi;
const HEX_RANGE = /\[[\da-f]+:[\da-f]+(?::\d+)?\]/gi;
const LABEL = /^[\p{L}\p{N}_][\p{L}\p{N}_-]*$/u;
const PORT_FORMS = [/^\[(.+)\]:(\d+)$/, /^((?:[^:[\]]|\[[^\]]*\])*):(\d+)$/];

function isHostName(address: string): boolean {
  const labels = address.replace(RANGE, '0').split('.');
  return labels.every((label) => LABEL.test(label) && !/[_-]$/.test(label));
}

function isIpv6(address: string): boolean {
  const halves = address.replace(HEX_RANGE, '0').split('::');
  const parts = halves.flatMap((half) => (half ? half.split(':') : []));
  if (/^\d+(\.\d+){3}$/.test(parts.at(-1) ?? '')) parts.splice(-1, 1, '0', '0');
  if (!parts.every((part) => /^[\da-f]{1,4}$/i.test(part))) return false;
  return halves.length === 1 ? parts.length === 8 : halves.length === 2 && parts.length < 8;
}

/** Splits `host:port` and `[ipv6]:port`. Undefined where the host is no name or address. */
export function parseAddress(text: string): { address: string; port?: number } | undefined {
  if (text.length > LIMITS.nameLength) throw limitError('nameLength');
  let address = text;
  let port: number | undefined;
  for (const form of PORT_FORMS) {
    const found = form.exec(address);
    if (found) [address, port] = [found[1]!, Number(found[2])];
  }
  return isHostName(address) || isIpv6(address) ? { address, port } : undefined;
}

/** Like Ansible, takes what is no address as a name, colons and all. */
export function splitPort(pattern: string): { address: string; port?: number } {
  return (pattern.includes(':') && parseAddress(pattern)) || { address: pattern };
}
