// The core's catalogues, for pages, which reach the core only through the server.
import type { ReleaseChoice } from '@/lib/contract/clusters';
import { RULE_CATALOGUE } from '@/lib/core';
import { RELEASES } from '@/lib/core/releases';
import type { RuleDescription } from '@/lib/core/rules/rule';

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
