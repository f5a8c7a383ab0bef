import { Temporal } from 'temporal-polyfill';
import type { Draft } from '@/lib/contract/draft';
import type { ChangeWindow } from '@/lib/core/model';
import { refuse } from './fields';

function namedZone(name: string): string {
  try {
    const zone = Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO(name).timeZoneId;
    // Temporal also takes offsets and whole timestamps, which follow no daylight-saving rules.
    if (/^[A-Za-z][\w/+-]*$/.test(name)) return zone;
  } catch {
    // Refused below.
  }
  return refuse(
    `${JSON.stringify(name)} is not a time zone. Use a name such as Europe/Berlin or UTC.`,
  );
}

function wallClock(text: string, edge: string): Temporal.PlainDateTime {
  try {
    if (/^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?$/.test(text))
      return Temporal.PlainDateTime.from(text);
  } catch {
    // Refused below.
  }
  return refuse(`The window's ${edge} needs a date and a time, such as 2027-03-06T22:00.`);
}

function instantOf(text: string, edge: 'start' | 'end', zone: string): Temporal.ZonedDateTime {
  const typed = wallClock(text, edge);
  // When clocks go back, an hour happens twice. The plan records the offset of the first.
  const zoned = typed.toZonedDateTime(zone, { disambiguation: 'earlier' });
  if (!zoned.toPlainDateTime().equals(typed)) {
    refuse(
      `${text.replace('T', ' ')} does not exist in ${zone}: the clocks go forward then. Choose another ${edge}.`,
    );
  }
  return zoned;
}

/** Undefined where neither time has been typed. */
export function resolveWindow(typed: Draft['window']): ChangeWindow | undefined {
  if (!typed.start && !typed.end) return undefined;
  const timeZone = namedZone(typed.timeZone.trim());
  const start = instantOf(typed.start, 'start', timeZone);
  const end = instantOf(typed.end, 'end', timeZone);
  if (end.epochMilliseconds <= start.epochMilliseconds) {
    refuse('The window must end after it starts.');
  }
  return {
    start: start.toString({ timeZoneName: 'never' }),
    end: end.toString({ timeZoneName: 'never' }),
    timeZone,
  };
}

/** A window as it would be typed. */
export function windowFields(window: ChangeWindow | undefined): Draft['window'] {
  if (!window) return { start: '', end: '', timeZone: 'UTC' };
  const { start, end, timeZone } = window;
  const typed = (instant: string): string =>
    Temporal.Instant.from(instant)
      .toZonedDateTimeISO(timeZone)
      .toPlainDateTime()
      .toString({ smallestUnit: 'minute' });
  return { start: typed(start), end: typed(end), timeZone };
}
