import type { Draft, DraftFix } from '@/lib/contract/draft';
import type { Audience } from '@/lib/core/inventory';
import type { Finding, PlanRequest, PlanResult } from '@/lib/core/model';

export interface Situation {
  finding: Finding;
  /** As the editor holds it, with tokens for its secrets. */
  draft: Draft;
  result: PlanResult;
  request: Omit<PlanRequest, 'change'>;
  audience: Audience;
}

export interface Candidate extends Omit<DraftFix, 'finding'> {
  /** It leaves a field for the author to fill, so it cannot be tried out first. */
  unfinished?: true;
}

/** Edits that may fix a finding, likeliest first. */
export type Proposer = (situation: Situation) => Candidate[];
