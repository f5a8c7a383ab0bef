// A change that plans the way to a changed inventory.
import type { User } from '@/lib/contract/accounts';
import type { Upload } from '@/lib/contract/clusters';
import { draftSchema } from '@/lib/contract/draft';
import type { TargetChange } from '@/lib/contract/repository';
import { editGate } from '@/lib/core/carry';
import { InputError, type Inventory } from '@/lib/core/model';
import { buildPlanTo } from '@/lib/core/plan';
import { audit } from '../audit';
import {
  addEditor,
  loadChange,
  passGate,
  statusOf,
  withChange,
  type ChangeRow,
} from '../changes/store';
import { inventoryRequest, loadCluster, type ClusterRow } from '../clusters/inventories';
import { readTarget } from '../clusters/uploads';
import { db, type Transaction } from '../db/client';
import { concealDraft, storedDraftSchema } from '../drafts/concealment';
import { seal, unseal } from '../encryption';
import { Refusal } from '../errors';
import { NEEDS_NO_RUN, needsNoRun } from './starting-point';

/** A row of `ChangeTarget`. */
export interface Target {
  baseRevisionId: string;
  content: Uint8Array<ArrayBuffer>;
  title: string;
  pullRequest?: string;
  commit?: string | null;
}

/** Without a title, it is named after what it does. */
export async function targetOf(
  cluster: ClusterRow,
  target: Inventory,
  title?: string,
): Promise<Target> {
  const { request, revision } = await inventoryRequest(cluster);
  const row = { baseRevisionId: revision.id, content: seal(target.source) };
  const { inventoryPath } = cluster;
  try {
    return {
      ...row,
      title: title ?? buildPlanTo({ ...request, inventoryPath, target }).plan.title,
    };
  } catch (error) {
    // The draft's own check says what is wrong.
    if (error instanceof InputError) return { ...row, title: 'Edit the inventory' };
    throw error;
  }
}

export async function createWithTarget(
  tx: Transaction,
  user: User,
  clusterId: string,
  target: Target,
  timeZone?: string,
): Promise<string> {
  const { title, pullRequest } = target;
  const draft = seal(concealDraft(draftSchema.parse({ title, window: { timeZone } }), {}));
  const { id } = await tx.change.create({
    data: { clusterId, title, authorId: user.id, draft, target: { create: target } },
    select: { id: true },
  });
  await addEditor(tx, id, user);
  await audit(
    tx,
    user,
    'change.created',
    { clusterId, changeId: id },
    { ...(pullRequest && { pullRequest }) },
  );
  return id;
}

/** Leaves the change a draft, with all that was typed into it. The caller holds the cluster's lock. */
export async function replaceTarget(
  tx: Transaction,
  user: User,
  row: ChangeRow,
  target: Target,
): Promise<void> {
  const { id: changeId, clusterId } = row;
  const former = await tx.changeTarget.findUnique({ where: { changeId }, select: { title: true } });
  if (!former)
    throw new Refusal('conflict', 'This change is not planned from a changed inventory.');
  const stored = unseal(row.draft, storedDraftSchema);
  const follows = stored.draft.title === former.title;
  const draft = follows ? { ...stored.draft, title: target.title } : stored.draft;
  const version = row.draftVersion + 1;
  await tx.change.update({
    where: { id: changeId },
    data: {
      status: 'draft',
      title: follows ? target.title : row.title,
      draft: seal({ ...stored, draft, writer: undefined }),
      draftVersion: version,
      target: { update: target },
    },
    select: { id: true },
  });
  await addEditor(tx, changeId, user);
  const { commit } = target;
  await audit(
    tx,
    user,
    'change.edited',
    { clusterId, changeId },
    { version, ...(commit && { commit }) },
  );
}

async function uploadedTarget(
  cluster: ClusterRow,
  upload: Upload,
  title?: string,
): Promise<Target> {
  const { inventory } = (await inventoryRequest(cluster)).request;
  const target = readTarget(upload, cluster.inventoryPath, inventory);
  if (needsNoRun(inventory, target))
    throw new InputError({ cause: `${NEEDS_NO_RUN} Import it instead.` });
  return targetOf(cluster, target, title);
}

export async function changeFromTarget(
  user: User,
  clusterId: string,
  { upload, title, timeZone }: TargetChange,
): Promise<string> {
  const target = await uploadedTarget(await loadCluster(clusterId), upload, title);
  return db().$transaction((tx) => createWithTarget(tx, user, clusterId, target, timeZone));
}

export async function saveTarget(user: User, changeId: string, upload: Upload): Promise<void> {
  const target = await uploadedTarget((await loadChange(changeId)).cluster, upload);
  await withChange(changeId, (tx, row) => {
    passGate('The files were not saved.', editGate(statusOf(row)));
    return replaceTarget(tx, user, row, { ...target, commit: null });
  });
}
