import type { User } from '@/lib/contract/accounts';
import type { DriftFixRequest } from '@/lib/contract/evidence';
import type { Change, LiveReport } from '@/lib/core/model';
import { getReport } from '../clusters/queries';
import { refuseWhileRunning } from '../clusters/running';
import { db } from '../db/client';
import { fromChange } from '../drafts/from-change';
import { createChange } from '../drafts/saving';
import { Refusal } from '../errors';

function offered({ drift, incident }: LiveReport, asked: DriftFixRequest): Change | undefined {
  const ofSubject = incident?.dead.includes(asked.subject) ? incident : undefined;
  if (asked.type === 'dead-member') return ofSubject?.change;
  if (asked.type === 'broken-member') return ofSubject?.repair;
  return drift.find(
    ({ type, subject, etcd = 'main' }) =>
      type === asked.type && subject === asked.subject && etcd === asked.etcd,
  )?.change;
}

/** Drafts the change that the report offers now, so that a page left open cannot start an old fix. */
export async function draftFix(
  user: User,
  clusterId: string,
  asked: DriftFixRequest,
  key?: string,
): Promise<string> {
  // Half way through a change, the cluster differs from the inventory on purpose.
  await refuseWhileRunning(db(), clusterId, 'plan this fix');
  const { live } = await getReport(clusterId, 'owner');
  const change = offered(live, asked);
  if (!change) {
    throw new Refusal('conflict', 'The evidence no longer calls for this fix. Reload the page.');
  }
  const window = { start: '', end: '', timeZone: asked.timeZone };
  return createChange(user, clusterId, { ...fromChange(change), window }, key);
}
