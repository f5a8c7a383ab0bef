/** As `2027-03-06 22:00 Europe/Berlin`. */
export function zonedTime(instant: string, timeZone: string): string {
  const style = { timeZone, dateStyle: 'short', timeStyle: 'short' } as const;
  return `${new Date(instant).toLocaleString('sv-SE', style)} ${timeZone}`;
}
