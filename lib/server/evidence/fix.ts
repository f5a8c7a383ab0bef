import type { User } from '@/lib/contract/accounts';
import type { DriftFixRequest } from '@/lib/contract/evidence';
import { getReport } from '../clusters/queries';
import { refuseWhileRunning } from '../clusters/running';
import { db } from '../db/client';
import { fromChange } from '../drafts/from-change';
import { createChange } from '../drafts/saving';
import { Refusal } from '../errors';

/** Drafts the change that the report offers now, so that a page left open cannot start an old fix. */
export async function draftFix(
  user: User,
  clusterId: string,
  asked: DriftFixRequest,
): Promise<string> {
  // Half way through a change, the cluster differs from the inventory on purpose.
  await refuseWhileRunning(db(), clusterId, 'plan this fix');
  const { drift, incident } = (await getReport(clusterId, 'owner')).live;
  const offer =
    asked.type === 'dead-member'
      ? incident?.dead.includes(asked.subject) && incident
      : drift.find(
          ({ type, subject, etcd = 'main' }) =>
            type === asked.type && subject === asked.subject && etcd === asked.etcd,
        );
  if (!offer || !offer.change) {
    throw new Refusal('conflict', 'The evidence no longer calls for this fix. Reload the page.');
  }
  const window = { start: '', end: '', timeZone: asked.timeZone };
  return createChange(user, clusterId, { ...fromChange(offer.change), window });
}
