// Days and months are text, as `2027-03-06` and `2027-03`, so that no time zone can shift them.
import { wallClock } from '@/lib/client/format';
import type { ChangeWindow } from '@/lib/core/model';

const DAY_MS = 86_400_000;
const dayText = (time: number): string => new Date(time).toISOString().slice(0, 10);

export const isMonth = (text: string): boolean => /^2\d{3}-(0[1-9]|1[0-2])$/.test(text);

export function addMonths(month: string, count: number): string {
  const first = new Date(`${month}-01`);
  return dayText(first.setUTCMonth(first.getUTCMonth() + count)).slice(0, 7);
}

export function monthName(month: string): string {
  const style = { month: 'long', year: 'numeric', timeZone: 'UTC' } as const;
  return new Date(`${month}-01`).toLocaleDateString('en', style);
}

/** The whole weeks, from Monday, that hold the month. */
export function weeksOf(month: string): string[][] {
  const first = new Date(`${month}-01`);
  const monday = first.getTime() - ((first.getUTCDay() + 6) % 7) * DAY_MS;
  const weeks = (Date.parse(`${addMonths(month, 1)}-01`) - monday) / DAY_MS / 7;
  return Array.from({ length: Math.ceil(weeks) }, (_, week) =>
    Array.from({ length: 7 }, (_, day) => dayText(monday + (week * 7 + day) * DAY_MS)),
  );
}

/** Instants wide enough to hold those weeks in any time zone. */
export function periodAround(month: string): { from: string; to: string } {
  const days = weeksOf(month).flat();
  return {
    from: new Date(Date.parse(days[0]!) - DAY_MS).toISOString(),
    to: new Date(Date.parse(days.at(-1)!) + 2 * DAY_MS).toISOString(),
  };
}

/** Its first and last day in `zone`. What ends at midnight does not reach the next day. */
export function daysOf({ start, end }: ChangeWindow, zone: string): [string, string] {
  const lastMoment = new Date(Date.parse(end) - 1).toISOString();
  return [wallClock(start, zone).slice(0, 10), wallClock(lastMoment, zone).slice(0, 10)];
}
