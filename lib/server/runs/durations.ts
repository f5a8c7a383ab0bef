import type { Durations } from '@/lib/core/model';
import { db, type Transaction } from '../db/client';

const NEWEST_USED = 500;

export async function clusterDurations(
  clusterId: string,
  tx: Transaction = db(),
): Promise<Durations> {
  const rows = await tx.stepDuration.findMany({
    where: { run: { clusterId } },
    orderBy: [{ run: { startedAt: 'desc' } }, { stepId: 'asc' }],
    take: NEWEST_USED,
  });
  const durations: Durations = {};
  for (const { work, seconds, hosts } of rows)
    (durations[work] ??= []).push({ minutes: seconds / 60, hosts });
  return durations;
}
