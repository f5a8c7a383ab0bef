import type { ExpiryFact, Observation } from '../../model';
import { isBefore, SAME_LOOK_MS } from '../time';
import { ofKind } from './newest';

export interface Expiries {
  /** The first to expire comes first. */
  items: ExpiryFact[];
  at: string;
}

/** Only the newest look counts, on however many hosts: an older date may have been renewed since. */
export function liveExpiries(observations: readonly Observation[]): Expiries | undefined {
  const looks = ofKind(observations, 'certificate-expiry');
  const at = looks.at(-1)?.at;
  if (at === undefined) return undefined;
  const items = looks
    .filter((one) => !isBefore(one.at, at, SAME_LOOK_MS))
    .flatMap((one) => one.items);
  return { items: items.toSorted((a, b) => Date.parse(a.expires) - Date.parse(b.expires)), at };
}
