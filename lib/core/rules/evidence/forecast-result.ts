import type { DrainForecast, EvidenceKind } from '../../model';
import type { Report, RuleResult } from '../rule';

/** Finding nothing in part of the evidence is not a pass. */
export function unlessUnseen(
  forecast: DrainForecast,
  needed: readonly EvidenceKind[],
  reports: Report[],
): RuleResult {
  const isBlind = needed.some((kind) => forecast.unseen.includes(kind));
  return reports.length === 0 && isBlind ? 'not-applicable' : reports;
}
