import type { EtcdMemberReport, HealthFact, Observation, ObservationOf } from '../../model';
import { isLocal } from '../endpoints';
import { isBefore, SAME_LOOK_MS } from '../time';
import { ofKind } from './newest';
import { seatAt, seatOfStatus, type Seat } from './seats';

type Health = ObservationOf<'etcd-health'>;

const MISSING = 'It is missing from the health output.';
const UNMATCHED = 'The newest health output does not name it.';

function setHealth(
  seat: Seat,
  health: EtcdMemberReport['health'],
  note: string | null,
  at: string | null,
): void {
  Object.assign(seat.report, { health, healthNote: note, healthAt: at });
  seat.failure = undefined;
}

/** Good news is taken back. Bad news stands until the member is seen healthy. */
function cancelHealth(seats: readonly Seat[], at: string, failure?: string): void {
  for (const seat of seats.filter(({ report }) => report.health !== 'unhealthy')) {
    const standing = failure ?? seat.failure;
    setHealth(seat, 'unknown', standing ? `The newest look failed: ${standing}` : UNMATCHED, at);
    seat.failure = standing;
  }
}

/** A row from before the member list, and not in it, is that of a member that has since left. */
function unmatchedRows(seats: readonly Seat[], { items, at }: Health): HealthFact[] {
  const isSinceList = !isBefore(at, seats[0]?.report.listedAt ?? at);
  return items.filter(
    ({ endpoint }) => !seatAt(seats, endpoint) && (isSinceList || isLocal(endpoint)),
  );
}

/** Some member is unhealthy, and the output does not say which. */
function anonymousFailure(seats: readonly Seat[], { items }: Health): string | undefined {
  const unhealthy = items.filter(({ healthy }) => !healthy);
  if (unhealthy.some(({ endpoint }) => seatAt(seats, endpoint))) return undefined;
  const row = unhealthy.find(({ endpoint }) => isLocal(endpoint));
  return row && `${row.endpoint} is unhealthy`;
}

function applyHealth(seats: readonly Seat[], look: Health): void {
  const { items, at } = look;
  if (unmatchedRows(seats, look).length > 0) cancelHealth(seats, at);
  // `--cluster` leaves out, without a word, a member that has been removed or has never started.
  const isOfCluster = items.length > 1 && items.some(({ healthy }) => healthy);
  for (const seat of seats) {
    const rows = items.filter(({ endpoint }) => seatAt(seats, endpoint) === seat);
    // What was seen at its address before it came was seen of another member.
    if (seat.arrivedAt && isBefore(at, seat.arrivedAt, SAME_LOOK_MS)) continue;
    // A member with several client URLs has a row for each.
    const row = rows.find(({ healthy }) => healthy) ?? rows[0];
    if (row) setHealth(seat, row.healthy ? 'healthy' : 'unhealthy', row.error ?? null, at);
    else if (isOfCluster && seat.report.health === 'healthy')
      setHealth(seat, 'unknown', null, null);
    if (row?.silent) seat.silentAt = at;
  }
  const failure = look.failure ?? anonymousFailure(seats, look);
  if (failure !== undefined) cancelHealth(seats, at, failure);
}

function hasFailedSinceItsStatus({ report: { health, healthAt, statusAt } }: Seat): boolean {
  return health === 'unhealthy' && !!statusAt && !!healthAt && isBefore(statusAt, healthAt);
}

function applyStatus(seats: readonly Seat[], { items, at }: ObservationOf<'etcd-status'>): void {
  // A failure goes to the standard error, which a paste may lack. Then the member is just left out.
  if (items.length > 1) {
    for (const { report } of seats.filter(hasFailedSinceItsStatus)) {
      Object.assign(report, { answers: false, leader: false });
    }
  }
  for (const { endpoint, id, version, dbBytes, leader, errors } of items) {
    const seat = seatOfStatus(seats, { id, endpoint });
    const isLeaderless = errors.some((error) => error.includes('no leader'));
    if (!seat && isLeaderless) {
      const seenBefore = seats.filter(({ report }) => !isBefore(at, report.healthAt ?? at));
      cancelHealth(seenBefore, at, `${endpoint} has no leader`);
    }
    // Another ID at a member's address is the member that it replaced.
    if (!seat || (seat.report.listedAt !== null && seat.report.id !== id)) continue;
    const { report, silentAt } = seat;
    if (leader) for (const other of seats) other.report.leader &&= false;
    const isOutdated = isBefore(at, report.healthAt ?? at, SAME_LOOK_MS);
    const answers =
      !(isOutdated && report.health === 'unhealthy') && (!silentAt || isBefore(silentAt, at));
    Object.assign(report, { id, version, dbBytes, leader: leader && answers, answers });
    report.statusAt = at;
    if (isLeaderless && report.health !== 'unhealthy' && !isBefore(at, report.healthAt ?? at)) {
      setHealth(seat, 'unhealthy', 'It has no leader.', at);
    }
  }
}

function settle(seat: Seat, healthWasSeen: boolean): void {
  const { started, learner, listedAt, health, healthAt, healthNote } = seat.report;
  const hasStartedSince = health === 'healthy' && isBefore(listedAt ?? healthAt!, healthAt!);
  if (started === false && !hasStartedSince) {
    setHealth(seat, 'unhealthy', 'It was added and has never started.', listedAt);
  } else if (learner && healthNote?.includes('learner')) {
    setHealth(seat, 'unknown', 'A learner does not answer health checks.', healthAt);
  } else if (health === 'unknown' && healthWasSeen && healthNote === null) {
    setHealth(seat, 'unknown', MISSING, null);
  }
}

/** Fills in each seat's health and status from one etcd cluster's observations, oldest first. */
export function observeSeats(seats: readonly Seat[], observations: readonly Observation[]): void {
  const healths = ofKind(observations, 'etcd-health');
  for (const health of healths) applyHealth(seats, health);
  for (const status of ofKind(observations, 'etcd-status')) applyStatus(seats, status);
  for (const seat of seats) settle(seat, healths.length > 0);
}
