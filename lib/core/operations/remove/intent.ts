import { stateOf, type Departure } from '../../model';
import type { Situation, Wish } from '../operation';

export function departureOf(
  host: string,
  { cluster, state, down, unjoined }: Situation,
): Departure {
  const { member, node } = stateOf(state, host);
  return {
    host,
    roles: cluster.rolesOf(host),
    down: down.has(host),
    memberGone: unjoined.has(host) || member === 'absent',
    node: node === 'up' ? undefined : node,
    addFirst: false,
  };
}

export function wishOfRemove({ host }: { host: string }, situation: Situation): Wish {
  return { departures: [departureOf(host, situation)] };
}
