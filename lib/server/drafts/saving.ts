import { randomUUID } from 'node:crypto';
import type { User } from '@/lib/contract/accounts';
import type { Draft, DraftSave, SavedDraft } from '@/lib/contract/draft';
import { generatedIdOf } from '@/lib/contract/draft-steps';
import { editGate } from '@/lib/core/carry';
import type { Audience } from '@/lib/core/inventory';
import { audit } from '../audit';
import {
  addEditor,
  loadChange,
  passGate,
  statusOf,
  withChange,
  type ChangeRow,
} from '../changes/store';
import {
  inventoryRequest,
  loadCluster,
  lockCluster,
  type ClusterRow,
} from '../clusters/inventories';
import { db } from '../db/client';
import { fingerprint, seal, unseal } from '../encryption';
import { Refusal } from '../errors';
import { audienceOf } from '../permissions';
import { baseInventories, openDraft, withBases } from './bases';
import {
  concealDraft,
  concealHostsFile,
  revealDraft,
  storedDraftSchema,
  type Secrets,
  type StoredDraft,
} from './concealment';
import { draftPlanner } from './planning';
import { refuseLargeDraft } from './size';
import { titleOf } from './to-change';

/** The cluster's hosts file, from which the author starts an inventory step of their own. */
export async function concealedHostsFile(
  cluster: ClusterRow,
  audience?: Audience,
): Promise<{ text: string; secrets: Secrets }> {
  return concealHostsFile((await inventoryRequest(cluster)).request.inventory, audience);
}

/** The draft with a token for all that this user may not read. An API token may not be an owner. */
export async function draftFor(user: User, row: ChangeRow): Promise<StoredDraft> {
  const { draft, secrets } = await openDraft(row);
  const { inventory } = (await inventoryRequest(row.cluster)).request;
  const inventories = [inventory, ...(await baseInventories(row.clusterId, draft)).values()];
  return concealDraft(draft, secrets, { audience: audienceOf(user, row.clusterId), inventories });
}

/** The draft as it is stored. A hosts step that names no base keeps the one that it had. */
async function toStored(
  cluster: ClusterRow,
  typed: Draft,
  before?: StoredDraft,
): Promise<StoredDraft> {
  refuseLargeDraft(typed);
  const draft = withBases(typed, (key) => {
    const earlier = before?.draft.steps?.find((step) => step.key === key);
    return (earlier?.type === 'hosts' && earlier.base) || cluster.revision;
  });
  const bases = [...(await baseInventories(cluster.id, draft)).values()];
  const known = Object.assign({}, ...bases.map((base) => concealHostsFile(base).secrets));
  const { inventory } = (await inventoryRequest(cluster)).request;
  return concealDraft(
    draft,
    { ...known, ...before?.secrets },
    { audience: 'owner', inventories: [inventory, ...bases] },
  );
}

const generatedIdsOf = ({ steps }: Draft): string[] =>
  steps?.flatMap((step) => generatedIdOf(step) ?? []) ?? [];

/** A list that does not say which generated steps it was written for, was written for the saved draft's. */
async function withStepsWrittenFor(draft: Draft, row: ChangeRow): Promise<Draft> {
  const listed = generatedIdsOf(draft);
  if (draft.stepsWrittenFor || listed.length === 0) return draft;
  const { stored, plan } = await draftPlanner(row);
  const order = stored.draft.stepsWrittenFor ?? plan({ steps: null }).result?.generatedOrder ?? [];
  return listed.every((id) => order.includes(id)) ? { ...draft, stepsWrittenFor: order } : draft;
}

/** A UUID that only this request gives, however often it is sent. */
function idOf(request: unknown[]): string {
  const hex = fingerprint('change-request', JSON.stringify(request));
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

/** `key` is the request's Idempotency-Key. Sent again with the same draft, it gives the same change. */
export async function createChange(
  user: User,
  clusterId: string,
  typed: Draft,
  key?: string,
): Promise<string> {
  const stored = await toStored(await loadCluster(clusterId), typed);
  const id = key ? idOf([user.id, clusterId, key, typed]) : randomUUID();
  return db().$transaction(async (tx) => {
    if (key) await lockCluster(tx, clusterId);
    if (key && (await tx.change.count({ where: { id } }))) return id;
    await tx.change.create({
      data: { id, clusterId, title: titleOf(typed), authorId: user.id, draft: seal(stored) },
      select: { id: true },
    });
    await addEditor(tx, id, user);
    await audit(tx, user, 'change.created', { clusterId, changeId: id });
    return id;
  });
}

/** The same request again, without what held only for that night. */
export async function repeatChange(user: User, changeId: string, key?: string): Promise<string> {
  const row = await loadChange(changeId);
  if (!['done', 'abandoned', 'cancelled'].includes(statusOf(row)))
    throw new Refusal(
      'conflict',
      'This change is still open. Edit it, or repeat it once it has ended.',
    );
  const { state, window, ...same } = revealDraft(await openDraft(row));
  const draft = { ...same, window: { ...window, start: '', end: '' }, unreachable: [] };
  return createChange(user, row.clusterId, draft, key);
}

export async function getDraft(user: User, changeId: string): Promise<SavedDraft> {
  const row = await loadChange(changeId);
  const { draft } = await draftFor(user, row);
  return { version: row.draftVersion, draft: await withStepsWrittenFor(draft, row) };
}

export async function saveDraft(
  user: User,
  changeId: string,
  save: DraftSave,
): Promise<{ version: number }> {
  // This reads inventories and may plan, so it happens before the lock.
  const opened = await loadChange(changeId);
  const draft = await withStepsWrittenFor(save.draft, opened);
  const stored = await toStored(opened.cluster, draft, await draftFor(user, opened));

  return withChange(changeId, async (tx, row) => {
    passGate('The draft was not saved.', editGate(statusOf(row)));
    const before = unseal(row.draft, storedDraftSchema);
    const writer = save.writer && `${user.id} ${save.writer}`;
    if (save.version !== row.draftVersion && !(writer && writer === before.writer)) {
      throw new Refusal('version-conflict', 'This draft was saved elsewhere since you opened it.');
    }

    const version = row.draftVersion + 1;
    await tx.change.update({
      where: { id: changeId },
      data: {
        title: titleOf(save.draft),
        draft: seal({ ...stored, secrets: { ...before.secrets, ...stored.secrets }, writer }),
        draftVersion: version,
      },
      select: { id: true },
    });
    // One event for each sitting at the editor, and not for each pause in the typing.
    if (!writer || writer !== before.writer) {
      await audit(tx, user, 'change.edited', { clusterId: row.clusterId, changeId }, { version });
    }
    await addEditor(tx, changeId, user);
    return { version };
  });
}
