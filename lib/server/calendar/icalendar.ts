// A calendar keeps an event that a file leaves out, and passes over one whose sequence has not risen.
// So what was called off is sent as cancelled, and every change of an event raises its sequence.
import ical, { ICalEventStatus, ICalEventTransparency, type ICalEventData } from 'ical-generator';
import type { User } from '@/lib/contract/accounts';
import type { CalendarQuery, Freeze } from '@/lib/contract/calendar';
import { changeLabel } from '@/lib/contract/changes';
import type { ChangeStatus, ChangeWindow } from '@/lib/core/model';
import { zonedTime } from '@/lib/core/plan';
import type { FileReply } from '../api/route';
import { loadChange } from '../changes/store';
import { db } from '../db/client';
import { Refusal } from '../errors';
import { entriesOf, everDuring, type Entry } from './bookings';
import { scopeOf } from './calendar';
import { freezesDuring } from './freezes';

const EVENT_STATUS: Record<ChangeStatus, ICalEventStatus> = {
  draft: ICalEventStatus.TENTATIVE,
  'in-review': ICalEventStatus.TENTATIVE,
  'changes-requested': ICalEventStatus.TENTATIVE,
  approved: ICalEventStatus.CONFIRMED,
  running: ICalEventStatus.CONFIRMED,
  done: ICalEventStatus.CONFIRMED,
  abandoned: ICalEventStatus.CANCELLED,
  cancelled: ICalEventStatus.CANCELLED,
};

// Instants go out in UTC, which every calendar reads alike, with the booked zone in words.
const instants = ({ start, end }: ChangeWindow): { start: Date; end: Date } => ({
  start: new Date(start),
  end: new Date(end),
});
const asBooked = ({ start, end, timeZone }: ChangeWindow): string =>
  `${zonedTime(start, timeZone)} to ${zonedTime(end, timeZone)}`;

function changeEvent(entry: Entry, sequence: number, origin: string): ICalEventData {
  const { change, window, breakGlass, isWithdrawn } = entry;
  const { id, number, title, status, revision, cluster } = change;
  const when = breakGlass
    ? `Started by breaking the glass at ${zonedTime(window.start, window.timeZone)}.`
    : `${isWithdrawn ? 'No longer booked' : 'Booked'} for ${asBooked(window)}.`;
  return {
    id: `change-${id}`,
    sequence,
    ...instants(window),
    summary: `${breakGlass ? 'Break-glass: ' : ''}${changeLabel(number)} ${cluster.name}: ${title}`,
    description: `Revision ${revision}, ${status.replace('-', ' ')}. ${when}`,
    url: `${origin}/changes/${id}`,
    status: isWithdrawn ? ICalEventStatus.CANCELLED : EVENT_STATUS[status],
  };
}

/** All that happens to a change is audited, so the count of its events only ever rises with it. */
async function changeEvents(entries: Entry[], origin: string): Promise<ICalEventData[]> {
  const counts = await db().auditEvent.groupBy({
    by: 'changeId',
    where: { changeId: { in: entries.map(({ change }) => change.id) } },
    _count: true,
  });
  const sequences = new Map(counts.map(({ changeId, _count }) => [changeId, _count]));
  return entries.map((entry) => changeEvent(entry, sequences.get(entry.change.id) ?? 0, origin));
}

function freezeEvent(freeze: Freeze): ICalEventData {
  return {
    id: `freeze-${freeze.id}`,
    ...instants(freeze),
    summary: `Freeze on ${freeze.cluster?.name ?? 'all clusters'}: ${freeze.reason}`,
    description: `No change starts from ${asBooked(freeze)}.`,
    transparency: ICalEventTransparency.TRANSPARENT,
  };
}

function liftedFreezeEvent(freeze: Freeze): ICalEventData {
  const description = 'This freeze was lifted.';
  return { ...freezeEvent(freeze), description, sequence: 1, status: ICalEventStatus.CANCELLED };
}

function fileOf(name: string, events: ICalEventData[]): FileReply {
  const calendar = ical({ prodId: { company: 'Quorate', product: 'Change windows' }, events });
  return { name: `${name}.ics`, type: 'text/calendar', content: `${calendar}\r\n` };
}

export async function calendarFile(
  user: User,
  query: CalendarQuery,
  origin: string,
): Promise<FileReply> {
  const { period, clusterId } = scopeOf(user, query);
  const { entries } = await entriesOf({ ...everDuring(period), clusterId });
  return fileOf('quorate', [
    ...(await changeEvents(entries, origin)),
    ...(await freezesDuring(clusterId, period)).map(freezeEvent),
    ...(await freezesDuring(clusterId, period, { lifted: true })).map(liftedFreezeEvent),
  ]);
}

export async function changeCalendarFile(changeId: string, origin: string): Promise<FileReply> {
  const { number } = await loadChange(changeId);
  const { entries } = await entriesOf({ id: changeId });
  if (entries.length === 0) throw new Refusal('not-found', 'This change has no submitted window.');
  return fileOf(changeLabel(number), await changeEvents(entries, origin));
}
