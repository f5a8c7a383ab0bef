/** To the minute, in UTC: the same text wherever and whenever it is read. */
export function timeText(at: string): string {
  return `${new Date(at).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
