import ical, { ICalEventStatus, ICalEventTransparency, type ICalEventData } from 'ical-generator';
import type { Booking, Freeze } from '@/lib/contract/calendar';
import { changeLabel } from '@/lib/contract/changes';
import type { ChangeStatus, ChangeWindow } from '@/lib/core/model';
import { zonedTime } from '@/lib/core/plan';
import type { FileReply } from '../api/route';
import { loadChange } from '../changes/store';
import { Refusal } from '../errors';
import { newestRevisions } from './bookings';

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

function changeEvent({ change, window }: Booking, origin: string): ICalEventData {
  const { id, number, title, status, revision, cluster } = change;
  return {
    // With the same id and a higher sequence, a calendar moves the event instead of adding one.
    id: `change-${id}`,
    sequence: revision,
    ...instants(window),
    summary: `${changeLabel(number)} ${cluster.name}: ${title}`,
    description: `Revision ${revision}, ${status.replace('-', ' ')}. Booked for ${asBooked(window)}.`,
    url: `${origin}/changes/${id}`,
    status: EVENT_STATUS[status],
  };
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

export function calendarFile(
  name: string,
  { bookings, freezes }: { bookings: Booking[]; freezes: Freeze[] },
  origin: string,
): FileReply {
  const calendar = ical({
    prodId: { company: 'Quorate', product: 'Change windows' },
    events: [...bookings.map((one) => changeEvent(one, origin)), ...freezes.map(freezeEvent)],
  });
  return { name: `${name}.ics`, type: 'text/calendar', content: `${calendar}\r\n` };
}

export async function changeCalendarFile(changeId: string, origin: string): Promise<FileReply> {
  const { number, revision } = await loadChange(changeId);
  const [newest] = (await newestRevisions({ changeId, number: revision }, 1)).found;
  if (!newest?.window) throw new Refusal('not-found', 'This change has no submitted window.');
  const bookings = [{ change: newest.change, window: newest.window }];
  return calendarFile(changeLabel(number), { bookings, freezes: [] }, origin);
}
