import { isIpAddress } from '../cluster/address';
import type { Operation } from '../model/change';
import { InputError } from '../model/problem';

const ADDRESS_VARIABLES = ['ip', 'access_ip', 'ip6', 'access_ip6'];

/** A mistyped address would otherwise come to light only when the join fails. */
export function refuseBadAddresses(operation: Operation, index: number): void {
  if ('remove' in operation || 'reorder' in operation) return;
  const [kind, { vars = {} }] =
    'add' in operation
      ? (['add', operation.add] as const)
      : (['replace', operation.replace] as const);
  for (const name of ADDRESS_VARIABLES) {
    const value = vars[name];
    const isUsable = typeof value === 'string' && (isIpAddress(value) || value.includes('{{'));
    if (value === undefined || isUsable) continue;
    const cause = `${name}: ${JSON.stringify(value)} is not an IP address`;
    throw new InputError({ cause, path: ['operations', index, kind, 'vars', name] });
  }
}
