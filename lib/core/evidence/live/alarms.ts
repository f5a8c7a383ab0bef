import type { AlarmFact, Observation } from '../../model';
import { hexOfDecimal } from '../read/etcd-json';
import { isBefore } from '../time';
import { ofKind } from './newest';
import { seatAt, seatOfStatus, type Seat } from './seats';

export interface Alarms {
  alarms: AlarmFact[];
  alarmsAt: string | undefined;
}

interface Raised extends AlarmFact {
  /** The member whose row told of it. */
  seenOn?: Seat;
  shownBy: Observation;
}

/** What one member said when it was asked for its health or its status. */
interface Answer {
  seat: Seat | undefined;
  id: string | null;
  errors: string;
}

const ALARM = /(?:memberID:\s*(\d{1,20})\s+alarm:\s*)?(NOSPACE|CORRUPT)/g;

function answersIn(seats: readonly Seat[], look: Observation): Answer[] {
  if (look.kind === 'etcd-status') {
    return look.items.map((row) => ({
      seat: seatOfStatus(seats, row),
      id: row.id,
      errors: row.errors.join(),
    }));
  }
  if (look.kind !== 'etcd-health') return [];
  // Health does not say whose alarm it is, and a member that did not answer says nothing of any.
  return look.items
    .filter(({ healthy, error = '' }) => healthy || error.match(ALARM))
    .map(({ endpoint, error = '' }) => ({
      seat: seatAt(seats, endpoint),
      id: null,
      errors: error,
    }));
}

/** etcdctl 3.4 calls a member healthy under an alarm, so health clears only what health raised. */
function outranks(look: Observation, { shownBy }: Raised): boolean {
  if (look.kind === shownBy.kind) return true;
  return look.kind === 'etcd-status' && isBefore(shownBy.at, look.at);
}

function isAbout({ seat, id }: Answer, { seenOn, member }: Raised): boolean {
  return (seat !== undefined && seat === seenOn) || (id !== null && id === member);
}

function raisedBy(look: Observation, { seat, id, errors }: Answer): Raised[] {
  return [...errors.matchAll(ALARM)].map(([, owner, alarm]) => ({
    alarm: alarm!,
    member: owner ? hexOfDecimal(owner) : id,
    seenOn: seat,
    shownBy: look,
  }));
}

function distinct(raised: readonly Raised[]): AlarmFact[] {
  const hasOwner = (alarm: string): boolean =>
    raised.some((one) => one.alarm === alarm && one.member !== null);
  const told = raised.filter(({ alarm, member }) => member !== null || !hasOwner(alarm));
  const byKey = new Map(told.map(({ alarm, member }) => [`${alarm} ${member}`, { alarm, member }]));
  return [...byKey.values()];
}

/** An alarm stands until a newer alarm list, or a newer look at its member, is without it. */
export function alarmsIn(seats: readonly Seat[], observations: readonly Observation[]): Alarms {
  const list = ofKind(observations, 'etcd-alarms').at(-1);
  let raised: Raised[] = list?.items.map((alarm) => ({ ...alarm, shownBy: list })) ?? [];
  for (const look of observations.filter(({ at }) => !list || !isBefore(at, list.at))) {
    const answers = answersIn(seats, look);
    if (answers.length === 0) continue;
    const asksAll = seats.every((seat) => answers.some((answer) => answer.seat === seat));
    const isAskedAgain = (alarm: Raised): boolean =>
      outranks(look, alarm) && (asksAll || answers.some((answer) => isAbout(answer, alarm)));
    raised = [
      ...raised.filter((alarm) => !isAskedAgain(alarm)),
      ...answers.flatMap((answer) => raisedBy(look, answer)),
    ];
  }
  return { alarms: distinct(raised), alarmsAt: raised.at(-1)?.shownBy.at ?? list?.at };
}
