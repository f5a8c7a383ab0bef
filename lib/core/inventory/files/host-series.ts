import ipaddr from 'ipaddr.js';
import { InputError, type Json } from '../../model';
import { isIpAddress } from '../cluster/address';
import { expandHostRange } from './host-range';
import { limitError, LIMITS } from './limits';
import { weightOf } from './weights';

export interface NewHost {
  host: string;
  vars: Record<string, Json>;
}

export const ADDRESS_VARIABLES = [
  'ansible_host',
  'ansible_ssh_host',
  'ip',
  'access_ip',
  'ip6',
  'access_ip6',
];

/** `ipaddr.isValid` alone takes `10.1`, and reads `010.0.0.1` as octal. */
function countUp(name: string, first: Json, offset: number): Json {
  if (typeof first === 'string' && first.includes('{{')) return first;
  if (typeof first !== 'string' || !isIpAddress(first)) {
    throw new InputError({
      cause: `${name} is ${JSON.stringify(first)}, which cannot count up for a range of hosts: give the first host's IP address, or list the hosts one by one`,
    });
  }
  if (offset === 0) return first;
  const bytes = ipaddr.parse(first).toByteArray();
  let carry = offset;
  for (let index = bytes.length - 1; index >= 0; index--) {
    const sum = bytes[index]! + carry;
    bytes[index] = sum % 256;
    carry = Math.floor(sum / 256);
  }
  if (carry > 0) throw new InputError({ cause: `${name} runs out of addresses after ${first}` });
  return ipaddr.fromByteArray(bytes).toString();
}

/** The hosts of a range such as `gpu[01:20]`. Addresses count up; other variables are shared. */
export function expandHostSeries(range: string, vars: Record<string, Json>): NewHost[] {
  const names = expandHostRange(range);
  if (names.length === 0) {
    throw new InputError({ cause: `the host range in ${range} ends before it begins` });
  }
  if (names.length === 1) return [{ host: names[0]!, vars }];
  if (names.length * weightOf(vars) > LIMITS.changeValues) throw limitError('changeValues');
  return names.map((host, offset) => ({
    host,
    vars: Object.fromEntries(
      Object.entries(vars).map(([name, value]) => [
        name,
        ADDRESS_VARIABLES.includes(name) ? countUp(name, value, offset) : value,
      ]),
    ),
  }));
}
