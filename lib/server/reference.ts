// The core's catalogues, for pages, which reach the core only through the server.
import type { ReleaseChoice } from '@/lib/contract/clusters';
import { RELEASES } from '@/lib/core/inventory';
import { RULE_CATALOGUE, type RuleDescription } from '@/lib/core/rules';

/** Newest first. */
export function listReleases(): ReleaseChoice[] {
  return RELEASES.map(({ tag, provisional }) => ({ tag, provisional })).reverse();
}

export function listRules(): RuleDescription[] {
  return RULE_CATALOGUE.map(({ id, title, severity, firesWhen, why, fix, upstream }) => ({
    id,
    title,
    severity,
    firesWhen,
    why,
    fix,
    upstream,
  }));
}
