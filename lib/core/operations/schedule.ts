import type { Arrival, Departure } from '../model';
import type { Drafting } from './shared/drafting';
import { packWaves } from './shared/waves';

/** With both, the hosts that join wait for those that leave. */
export interface Stage {
  leave?: Departure[];
  join?: Arrival[];
}

export function chunked<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/**
 * The order of work. Dead hosts go first, because one of them aborts every playbook and a dead
 * member makes etcd refuse a new one. Then all that can join does so, before a healthy host leaves.
 */
export function schedule(draft: Drafting): Stage[] {
  const { arrivals, departures } = draft.intent;
  const dead = departures.filter(
    (one) => (one.down || one.memberGone || one.node) && !one.addFirst,
  );
  const gone = new Set(dead.map(({ host }) => host));
  const waiting = new Map<string, Arrival[]>();
  const free: Arrival[] = [];
  for (const arrival of arrivals) {
    const awaited = arrival.waitsFor?.host;
    if (awaited === undefined || gone.has(awaited)) free.push(arrival);
    else waiting.set(awaited, [...(waiting.get(awaited) ?? []), arrival]);
  }

  const inTheWay = new Map(
    departures.filter(({ host }) => waiting.has(host)).map((one) => [one.host, one]),
  );
  const stages: Stage[] = [
    { leave: dead },
    { join: free },
    ...packWaves(draft, [...inTheWay.keys()], 'returns').map((hosts) => ({
      leave: hosts.map((host) => inTheWay.get(host)!),
      join: hosts.flatMap((host) => waiting.get(host)!),
    })),
    { leave: departures.filter(({ host }) => !gone.has(host) && !waiting.has(host)) },
  ];
  return stages.filter(({ leave = [], join = [] }) => leave.length + join.length > 0);
}

/** One canary, then up to three batches: small enough to stop, few enough to finish. */
export function canaryThenBatches<Item>(items: readonly Item[]): Item[][] {
  if (items.length <= 1) return chunked(items, 1);
  const rest = items.slice(1);
  return [items.slice(0, 1), ...chunked(rest, Math.max(5, Math.ceil(rest.length / 3)))];
}
