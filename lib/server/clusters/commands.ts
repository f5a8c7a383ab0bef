import type { User } from '@/lib/contract/accounts';
import type {
  ClusterSettings,
  NewCluster,
  Reimport,
  SettingsSave,
  Upload,
} from '@/lib/contract/clusters';
import { findRelease, inventoryChecksum, RELEASES } from '@/lib/core/inventory';
import { InputError, type Inventory } from '@/lib/core/model';
import { checkCluster } from '@/lib/core/plan';
import { audit } from '../audit';
import { db, type Transaction } from '../db/client';
import { Refusal, errorCode } from '../errors';
import { recordStatus } from '../evidence/status';
import { recheckOpenChanges } from '../review/recheck';
import { refuseOlderVersion } from '../versions';
import { clusterBasis, loadCluster, lockCluster } from './inventories';
import { recordRevision } from './record-revision';
import { clusterRequest } from './request';
import { refuseWhileRunning } from './running';
import { readUpload } from './uploads';

const UNIQUE_VIOLATION = 'P2002';
/** The settings on which a plan rests. */
const BASIS = ['tag', 'treatAs', 'inventoryPath'] as const;

/** Refuses an unknown tag with nothing to stand in for it, and drops a stand-in for a known one. */
function withKnownRelease(settings: ClusterSettings): ClusterSettings {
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

function readHosts(upload: Upload, inventoryPath: string): Inventory {
  const inventory = readUpload(upload, inventoryPath);
  if (inventory.hosts.size > 0) return inventory;
  throw new InputError({
    file: inventory.source.hostsFile,
    cause: 'no host is listed here, and a cluster needs at least one',
  });
}

/** A cluster and its first inventory are stored together, or not at all. */
export function createCluster(user: User, { upload, ...typed }: NewCluster): Promise<string> {
  const settings = withKnownRelease(typed);
  const inventory = readHosts(upload, settings.inventoryPath);
  return underName(settings.name, async (tx) => {
    const cluster = await tx.cluster.create({ data: { ...settings, revision: 0 } });
    const inventoryRevision = await recordRevision(tx, user, cluster, inventory);
    await audit(
      tx,
      user,
      'cluster.created',
      { clusterId: cluster.id },
      { ...settings, inventoryRevision },
    );
    return cluster.id;
  });
}

export async function updateCluster(
  user: User,
  id: string,
  { version, ...typed }: SettingsSave,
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
    await recordStatus(tx, id, checkCluster((await clusterRequest(cluster, tx)).request));
    await audit(tx, user, 'cluster.updated', { clusterId: id }, settings);
  });
  await recheckOpenChanges(id);
}

/** Returns the revision in force afterwards. The same files again make no new one. */
export async function reimport(
  user: User,
  id: string,
  { upload, replaces }: Reimport,
): Promise<number> {
  const inventory = readHosts(upload, (await loadCluster(id)).inventoryPath);
  const checksum = inventoryChecksum(inventory.source);
  const revision = await db().$transaction(async (tx) => {
    const cluster = await lockCluster(tx, id);
    if (checksum === (await clusterBasis(tx, cluster)).checksum) return cluster.revision;
    await refuseWhileRunning(tx, id, 'import another inventory');
    if (replaces !== undefined && replaces !== cluster.revision) {
      throw new Refusal(
        'version-conflict',
        `The inventory has moved on to revision ${cluster.revision}. Reload, and read the differences again.`,
      );
    }
    const inventoryRevision = await recordRevision(tx, user, cluster, inventory);
    await audit(tx, user, 'inventory.imported', { clusterId: id }, { inventoryRevision, checksum });
    return inventoryRevision;
  });
  await recheckOpenChanges(id);
  return revision;
}
