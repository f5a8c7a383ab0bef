import { Refusal } from './errors';

/** Call it under the lock that the save takes. A caller who names no version overwrites. */
export function refuseOlderVersion(edited: number | undefined, saved: number, what: string): void {
  if (edited === undefined || edited === saved) return;
  throw new Refusal(
    'version-conflict',
    `Not saved: ${what} changed after you opened this. Reload, and make your edit again.`,
  );
}
