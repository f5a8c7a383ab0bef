import { hasCoreRole, type Arrival, type Cluster, type Departure, type Intent } from '../model';

export type Wave = { join: Arrival[] } | { leave: Departure[] };

// Workers that must leave before their replacements join go a fifth of the pool at a time.
const ROLLING_SHARE = 0.2;

export function chunked<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/**
 * The order of work. Dead hosts go first, because one of them aborts every playbook and a dead
 * member makes etcd refuse a new one. Then all that can join does so, before a healthy host leaves.
 */
export function schedule(cluster: Cluster, { arrivals, departures }: Intent): Wave[] {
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

  const inTheWay = departures.filter(({ host }) => waiting.has(host));
  const share = Math.max(1, Math.floor(cluster.roles.worker.length * ROLLING_SHARE));
  const rolls = [
    ...chunked(inTheWay.filter(hasCoreRole), 1),
    ...chunked(
      inTheWay.filter((one) => !hasCoreRole(one)),
      share,
    ),
  ];
  const waves: Wave[] = [
    { leave: dead },
    { join: free },
    ...rolls.flatMap((roll) => [
      { leave: roll },
      { join: roll.flatMap(({ host }) => waiting.get(host)!) },
    ]),
    { leave: departures.filter(({ host }) => !gone.has(host) && !waiting.has(host)) },
  ];
  return waves.filter((wave) => ('join' in wave ? wave.join : wave.leave).length > 0);
}

/** One canary, then up to three batches: small enough to stop, few enough to finish. */
export function canaryThenBatches<Item>(items: readonly Item[]): Item[][] {
  if (items.length <= 1) return chunked(items, 1);
  const rest = items.slice(1);
  return [items.slice(0, 1), ...chunked(rest, Math.max(5, Math.ceil(rest.length / 3)))];
}
