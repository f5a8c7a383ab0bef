export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString('en')} ${number === 1 ? noun : plural}`;
}

export function duration(minutes: number): string {
  const hours = Math.floor(minutes / 60);
  if (hours === 0) return `${minutes} min`;
  return minutes % 60 === 0 ? `${hours} h` : `${hours} h ${minutes % 60} min`;
}

export { capitalised } from '@/lib/core/model';

export const shortDigest = (digest: string): string => digest.replace(/^sha256:/, '').slice(0, 12);

export const readerTimeZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** As `2027-03-06 22:00`, which reads the same everywhere. */
export function wallClock(instant: string, timeZone: string): string {
  return new Date(instant).toLocaleString('sv-SE', {
    timeZone,
    dateStyle: 'short',
    timeStyle: 'short',
  });
}

/** `crypto.randomUUID` is missing on pages served over plain HTTP. */
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join('-');
}
