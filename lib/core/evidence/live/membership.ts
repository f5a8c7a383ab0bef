// Health and status name members too, so they can bear out a member list or outdate it.
import type { Observation, ObservationOf } from '../../model';
import { addressOf, isLocal } from '../endpoints';
import { isBefore } from '../time';
import { seatAt, seatOfStatus, type Seat } from './seats';

export interface Unlisted {
  address: string;
  healthy: boolean;
  at: string;
}

export interface Membership {
  /** When the members were last seen to be exactly these: by the list, or by health since. */
  confirmedAt: string | undefined;
  /** Addresses that were given as members, no earlier than a member list that lacks them. */
  unlisted: Unlisted[];
}

function strangersIn(seats: readonly Seat[], look: Observation): Unlisted[] {
  const stranger = (endpoint: string, healthy: boolean): Unlisted[] =>
    isLocal(endpoint) ? [] : [{ address: addressOf(endpoint), healthy, at: look.at }];
  if (look.kind === 'etcd-health') {
    const rows = look.items.filter(({ endpoint }) => !seatAt(seats, endpoint));
    return rows.flatMap(({ endpoint, healthy }) => stranger(endpoint, healthy));
  }
  if (look.kind !== 'etcd-status') return [];
  const rows = look.items.filter((row) => !seatOfStatus(seats, row));
  return rows.flatMap(({ endpoint, errors }) => stranger(endpoint, errors.length === 0));
}

/** A loopback row does not count: it is printed however many other members there are. */
function coversEverySeat(seats: readonly Seat[], { items }: ObservationOf<'etcd-health'>): boolean {
  const rows = items.filter(({ endpoint, silent }) => !silent && !isLocal(endpoint));
  const covered = new Set(rows.map(({ endpoint }) => seatAt(seats, endpoint)));
  return !covered.has(undefined) && covered.size === seats.length;
}

/** A member that was rebuilt answers at the old address, under a new ID. */
function showsAnotherId(seats: readonly Seat[], look: Observation): boolean {
  return (
    look.kind === 'etcd-status' &&
    look.items.some(({ id }) => seats.every(({ report }) => report.id !== id))
  );
}

export function membershipIn(
  seats: readonly Seat[],
  observations: readonly Observation[],
  listedAt: string | undefined,
): Membership {
  const since = observations.filter(({ at }) => listedAt === undefined || !isBefore(at, listedAt));
  const unlisted = new Map<string, Unlisted>();
  let coveredAt: string | undefined;
  for (const look of since) {
    if (look.kind === 'etcd-health' && coversEverySeat(seats, look)) {
      unlisted.clear();
      coveredAt = look.at;
    }
    for (const one of strangersIn(seats, look)) unlisted.set(one.address, one);
  }
  const isBorneOut =
    listedAt !== undefined &&
    unlisted.size === 0 &&
    !since.some((look) => showsAnotherId(seats, look));
  return {
    confirmedAt: isBorneOut ? (coveredAt ?? listedAt) : listedAt,
    unlisted: [...unlisted.values()],
  };
}
