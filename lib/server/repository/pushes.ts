// An import into a cluster that exists: from the dashboard, or pushed by CI.
import * as z from 'zod';
import type { User } from '@/lib/contract/accounts';
import { changeLabel } from '@/lib/contract/changes';
import { commitSchema, type Commit, type Reimport } from '@/lib/contract/clusters';
import type { Person } from '@/lib/contract/common';
import { isSameFile } from '@/lib/core/carry';
import {
  compareInventories,
  inventoryChecksum,
  keepingProfileSetting,
  meaningOf,
  meansTheSame,
  PROFILE_OUTSIDE,
  readInventory,
} from '@/lib/core/inventory';
import { inventorySourceSchema, type Inventory, type Unmet } from '@/lib/core/model';
import { audit, PERSON } from '../audit';
import {
  inventoryInForce,
  loadCluster,
  lockCluster,
  type ClusterRow,
} from '../clusters/inventories';
import { recordRevision } from '../clusters/record-revision';
import { refuseWhileRunning, runningChange } from '../clusters/running';
import { readUpload } from '../clusters/uploads';
import { db, type Transaction } from '../db/client';
import { seal, unseal } from '../encryption';
import { Refusal } from '../errors';
import { recheckOpenChanges } from '../review/recheck';
import { diffReason } from './diff';
import { isOlder, lastPushOf, undoneBy } from './undoing';

interface Push {
  pushed: Inventory;
  commit: Commit | undefined;
  force?: boolean;
}

const heldSchema = z.object({ source: inventorySourceSchema, commit: commitSchema.optional() });

/** Returns the revision in force afterwards, or why nothing was stored. The same files make no new one. */
async function take(
  tx: Transaction,
  user: Person,
  cluster: ClusterRow,
  push: Push,
): Promise<number | Unmet[]> {
  const { pushed, commit, force } = push;
  const { id: clusterId } = cluster;
  const inForce = await inventoryInForce(cluster, tx);
  const last = await lastPushOf(tx, clusterId);
  const isLate = isOlder(commit, last.commit) && !force;
  let { revision } = cluster;
  if (isLate && meansTheSame(inForce, pushed)) return revision;

  if (!compareInventories(inForce, pushed).identical) {
    const undone = force ? [] : await undoneBy(tx, { clusterId, last, inForce, pushed, commit });
    if (undone.length > 0) return [...undone, diffReason(inForce, pushed)];
    revision = await recordRevision(tx, user, cluster, pushed, { commit: commit?.id });
    await audit(
      tx,
      user,
      'inventory.imported',
      { clusterId },
      {
        inventoryRevision: revision,
        checksum: inventoryChecksum(pushed.source),
        ...(commit && { commit: commit.id }),
        ...(force && { forced: 'yes' }),
      },
    );
    // A settings form that is open shows the former profile.
    if (meaningOf(inForce).settings !== meaningOf(pushed).settings)
      await tx.cluster.update({ where: { id: clusterId }, data: { version: { increment: 1 } } });
  }
  // Once commits are pushed, files from anywhere else say nothing about what git holds.
  if (commit || !last.commit)
    await tx.lastPush.update({ where: { clusterId }, data: { revision, commit } });
  await tx.heldPush.deleteMany({ where: { clusterId } });
  return revision;
}

async function hold(
  tx: Transaction,
  user: User,
  cluster: ClusterRow,
  { pushed, commit }: Push,
): Promise<void> {
  const { id: clusterId } = cluster;
  const waiting = await tx.heldPush.findUnique({ where: { clusterId, refusal: null } });
  if (waiting && isOlder(commit, unseal(waiting.content, heldSchema).commit)) return;
  // The run may edit the profile setting, as an upgrade does its image.
  const setting = (await inventoryInForce(cluster, tx)).source.files.find(
    ({ path }) => path === PROFILE_OUTSIDE,
  );
  const files = pushed.source.files.filter(
    (file) => file.path !== PROFILE_OUTSIDE || !isSameFile(file, setting),
  );
  const data = {
    content: seal({ source: { ...pushed.source, files }, commit }),
    commit: commit?.id ?? null,
    pushedById: user.id,
    refusal: null,
  };
  await tx.heldPush.upsert({ where: { clusterId }, create: { clusterId, ...data }, update: data });
  await audit(tx, user, 'inventory.held', { clusterId }, { ...(commit && { commit: commit.id }) });
}

export async function pushInventory(
  user: User,
  id: string,
  { upload, replaces, commit, force }: Reimport,
): Promise<{ revision: number; heldFor: string | null }> {
  const asFound = await loadCluster(id);
  const asRead = readUpload(upload, asFound.inventoryPath, await inventoryInForce(asFound));
  const result = await db().$transaction(async (tx) => {
    const cluster = await lockCluster(tx, id);
    const inForce = await inventoryInForce(cluster, tx);
    // Reading takes long, so it is done again under the lock only if the profile may have changed.
    const pushed =
      cluster.version === asFound.version
        ? asRead
        : readUpload(upload, cluster.inventoryPath, inForce);
    const push = { pushed, commit, force };
    const running = await runningChange(id, tx);
    if (running && replaces === undefined && !force) {
      await hold(tx, user, cluster, push);
      return { revision: cluster.revision, heldFor: changeLabel(running.number) };
    }
    if (running) await refuseWhileRunning(tx, id, 'import another inventory');
    const hasMovedOn = replaces !== undefined && replaces !== cluster.revision;
    if (hasMovedOn && !compareInventories(inForce, pushed).identical) {
      throw new Refusal(
        'version-conflict',
        `The inventory has moved on to revision ${cluster.revision}. Reload, and read the differences again.`,
      );
    }
    const taken = await take(tx, user, cluster, push);
    if (Array.isArray(taken))
      throw new Refusal('conflict', 'These files would undo work, so they were not stored.', taken);
    return { revision: taken, heldFor: null };
  });
  await recheckOpenChanges(id);
  return result;
}

/** Call this when a run has ended, in its transaction. The push is judged against what the run left. */
export async function releaseHeldPush(tx: Transaction, clusterId: string): Promise<void> {
  const held = await tx.heldPush.findUnique({
    where: { clusterId, refusal: null },
    include: { pushedBy: PERSON },
  });
  if (!held) return;
  const cluster = await loadCluster(clusterId, tx);
  const { source, commit } = unseal(held.content, heldSchema);
  const inForce = await inventoryInForce(cluster, tx);
  const pushed = readInventory(keepingProfileSetting(source, inForce.source, () => undefined));
  await tx.heldPush.delete({ where: { clusterId } });
  const taken = await take(tx, held.pushedBy, cluster, { pushed, commit });
  if (!Array.isArray(taken)) return;

  const refusal = taken.flatMap(({ code, cause }) => (code === 'diff' ? [] : cause)).join(' ');
  const { pushedById, at } = held;
  await tx.heldPush.create({
    data: { clusterId, content: seal(null), commit: held.commit, pushedById, at, refusal },
  });
  await audit(tx, null, 'inventory.refused', { clusterId }, { reason: refusal });
}
