import type { User } from '@/lib/contract/accounts';
import type { ClusterSettings, NewCluster, SettingsSave } from '@/lib/contract/clusters';
import { findRelease, RELEASES } from '@/lib/core/inventory';
import type { Inventory } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import { audit } from '../audit';
import { db, type Transaction } from '../db/client';
import { Refusal, errorCode } from '../errors';
import { recordStatus } from '../evidence/status';
import { recheckOpenChanges } from '../review/recheck';
import { refuseOlderVersion } from '../versions';
import { lockCluster, type ClusterRow } from './inventories';
import { withSavedProfile } from './profile';
import { recordRevision } from './record-revision';
import { clusterRequest } from './request';
import { refuseWhileRunning } from './running';
import { readUpload } from './uploads';

const UNIQUE_VIOLATION = 'P2002';
/** The settings on which a plan rests. */
const BASIS = ['tag', 'treatAs', 'inventoryPath'] as const;

/** Refuses an unknown tag with nothing to stand in for it, and drops a stand-in for a known one. */
export function withKnownRelease(settings: ClusterSettings): ClusterSettings {
  const known = RELEASES.some(({ tag }) => tag === settings.tag);
  const treatAs = known ? null : settings.treatAs;
  findRelease(settings.tag, treatAs ?? undefined);
  return { ...settings, treatAs };
}

export async function underName<T>(
  name: string,
  work: (tx: Transaction) => Promise<T>,
): Promise<T> {
  try {
    return await db().$transaction(work);
  } catch (error) {
    if (errorCode(error) !== UNIQUE_VIOLATION) throw error;
    throw new Refusal('conflict', `There is already a cluster named ${name}.`);
  }
}

/** A cluster and its first inventory are stored together, or not at all. */
export async function storeCluster(
  tx: Transaction,
  user: User,
  settings: ClusterSettings,
  inventory: Inventory,
): Promise<string> {
  const cluster = await tx.cluster.create({
    data: { ...settings, revision: 0, lastPush: { create: { revision: 1 } } },
  });
  const inventoryRevision = await recordRevision(tx, user, cluster, inventory);
  await audit(
    tx,
    user,
    'cluster.created',
    { clusterId: cluster.id },
    { ...settings, inventoryRevision },
  );
  return cluster.id;
}

export function createCluster(
  user: User,
  { upload, profile, extraVarsFiles, ...typed }: NewCluster,
): Promise<string> {
  const settings = withKnownRelease(typed);
  const uploaded = readUpload(upload, settings.inventoryPath);
  const inventory = withSavedProfile(uploaded, { profile, extraVarsFiles }) ?? uploaded;
  return underName(settings.name, (tx) => storeCluster(tx, user, settings, inventory));
}

async function storeProfile(
  tx: Transaction,
  user: User,
  cluster: ClusterRow,
  inventory: Inventory,
): Promise<void> {
  const { id: clusterId } = cluster;
  await refuseWhileRunning(tx, clusterId, 'change the run profile');
  const inventoryRevision = await recordRevision(tx, user, cluster, inventory);
  // A setting is nothing that git lacks.
  await tx.lastPush.updateMany({
    where: { clusterId, revision: cluster.revision },
    data: { revision: inventoryRevision },
  });
  const via = inventory.profile?.via ?? 'checkout';
  await audit(tx, user, 'cluster.profile-saved', { clusterId }, { inventoryRevision, via });
}

export async function updateCluster(
  user: User,
  id: string,
  { version, profile, extraVarsFiles, ...typed }: SettingsSave,
): Promise<void> {
  const settings = withKnownRelease(typed);
  await underName(settings.name, async (tx) => {
    const before = await lockCluster(tx, id);
    refuseOlderVersion(version, before.version, 'the settings');
    if (BASIS.some((field) => before[field] !== settings[field])) {
      await refuseWhileRunning(tx, id, 'change the tag or the inventory path');
    }
    const cluster = await tx.cluster.update({
      where: { id },
      data: { ...settings, version: before.version + 1 },
    });
    const { request } = await clusterRequest(cluster, tx);
    const inventory = withSavedProfile(request.inventory, { profile, extraVarsFiles });
    if (inventory) await storeProfile(tx, user, cluster, inventory);
    else await recordStatus(tx, id, checkCluster(request));
    await audit(tx, user, 'cluster.updated', { clusterId: id }, settings);
  });
  await recheckOpenChanges(id);
}
