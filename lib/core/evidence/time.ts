/** To the minute, in UTC: the same text wherever and whenever it is read. */
export function timeText(at: string): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

/** Commands run within this time of one another count as one look at the cluster. */
export const SAME_LOOK_MS = 2 * 60_000;

export function isBefore(at: string, other: string, byMoreThanMs = 0): boolean {
  return Date.parse(at) + byMoreThanMs < Date.parse(other);
}
