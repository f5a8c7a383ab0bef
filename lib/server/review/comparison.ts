import type { User } from '@/lib/contract/accounts';
import type { RevisionComparison } from '@/lib/contract/review';
import { comparePlans } from '@/lib/core/carry';
import { getPlan } from '../changes/plans';
import { revisionNumber } from '../errors';
import { lastReadBefore } from './reads';

/** Without `since`, compares with the revision that the user last read. */
export async function compareRevisions(
  user: User,
  changeId: string,
  revision: string,
  since?: number,
): Promise<RevisionComparison> {
  const earlier = since ?? (await lastReadBefore(user, changeId, revisionNumber(revision)));
  const after = await getPlan(changeId, revision);
  if (earlier === null) return { since: null, differences: null };
  const before = await getPlan(changeId, String(earlier));
  return { since: earlier, differences: comparePlans(before, after) };
}
