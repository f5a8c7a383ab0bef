import { isIpAddress } from '../inventory';
import { InputError, type Asked } from '../model';

const ADDRESS_VARIABLES = ['ip', 'access_ip', 'ip6', 'access_ip6'];

/** A mistyped address would otherwise come to light only when the join fails. */
export function refuseBadAddresses(
  vars: Asked<'add'>['vars'] = {},
  path: (string | number)[],
): void {
  for (const name of ADDRESS_VARIABLES) {
    const value = vars[name];
    const isUsable = typeof value === 'string' && (isIpAddress(value) || value.includes('{{'));
    if (value === undefined || isUsable) continue;
    const cause = `${name}: ${JSON.stringify(value)} is not an IP address`;
    throw new InputError({ cause, path: [...path, 'vars', name] });
  }
}
