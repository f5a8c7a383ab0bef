import type { Page, PageQuery, Person } from '@/lib/contract/common';
import { evidenceSummarySchema, type EvidenceEntry } from '@/lib/contract/evidence';
import { collectScript } from '@/lib/core/evidence';
import { PERSON } from '../audit';
import { inventoryRequest, loadCluster } from '../clusters/inventories';
import { db } from '../db/client';
import type { Evidence } from '../db/generated/client';
import { belowNumber, toPage } from '../paging';
import { inWorker } from '../worker/jobs';

export function presentEntry(row: Evidence & { addedBy: Person }): EvidenceEntry {
  const { id, source, summary, addedBy, addedAt } = row;
  return {
    id,
    source,
    addedBy,
    addedAt: addedAt.toISOString(),
    ...evidenceSummarySchema.parse(summary),
  };
}

export async function listEvidence(
  clusterId: string,
  query: PageQuery,
): Promise<Page<EvidenceEntry>> {
  await loadCluster(clusterId);
  const rows = await db().evidence.findMany({
    where: { clusterId, number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    include: { addedBy: PERSON },
  });
  return toPage(rows, query, (row) => row.number, presentEntry);
}

export const getCollectScript = inWorker('collectScript', async (clusterId: string) =>
  collectScript((await inventoryRequest(await loadCluster(clusterId))).request),
);
