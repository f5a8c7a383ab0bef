import type { AuditEvent, User } from '@/lib/contract/accounts';
import { netPatch, packInventory } from '@/lib/core/inventory';
import type { InventorySource } from '@/lib/core/model';
import type { FileReply } from '../api/route';
import { audit, type Subject } from '../audit';
import { db } from '../db/client';
import { revisionNumber } from '../errors';
import { loadCluster, loadInventory, loadRevision } from './inventories';

interface Download {
  name: string;
  subject: Subject;
  detail: AuditEvent['detail'];
}

/** With `auditedPatch`, the only way in which secrets leave the server. The event is written before the bytes go. */
export async function auditedDownload(
  user: User,
  source: InventorySource,
  { name, subject, detail }: Download,
): Promise<FileReply> {
  const content = packInventory(source);
  await audit(db(), user, 'inventory.downloaded', subject, detail);
  return { name: `${name}.zip`, type: 'application/zip', content };
}

/** A patch is exact, so it holds the secrets that stand near a changed line. */
export async function auditedPatch(
  user: User,
  [before, after]: [InventorySource, InventorySource],
  { name, subject, detail }: Download,
): Promise<FileReply> {
  const content = netPatch(before, after);
  await audit(db(), user, 'inventory.downloaded', subject, { ...detail, as: 'patch' });
  return { name: `${name}.patch`, type: 'text/x-diff', content };
}

export async function downloadRevision(
  user: User,
  clusterId: string,
  number: string,
): Promise<FileReply> {
  const cluster = await loadCluster(clusterId);
  const revision = await loadRevision(db(), clusterId, revisionNumber(number));
  return auditedDownload(user, (await loadInventory(revision)).source, {
    name: `${cluster.name}-inventory-r${revision.number}`,
    subject: { clusterId },
    detail: { inventoryRevision: revision.number },
  });
}
