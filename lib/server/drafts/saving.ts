import type { User } from '@/lib/contract/accounts';
import type { Draft, DraftSave, SavedDraft } from '@/lib/contract/draft';
import { editGate } from '@/lib/core/workflow';
import { audit } from '../audit';
import { addEditor, loadChange, passGate, statusOf, withChange } from '../changes/store';
import { inventoryRequest, loadCluster, type ClusterRow } from '../clusters/inventories';
import { db } from '../db/client';
import { seal, unseal } from '../encryption';
import { Refusal } from '../errors';
import { concealDraft, concealText, storedDraftSchema, type Secrets } from './concealment';
import { titleOf } from './to-change';

/** The cluster's hosts file, from which the author starts an inventory step of their own. */
export async function concealedHostsFile(
  cluster: ClusterRow,
): Promise<{ text: string; secrets: Secrets }> {
  const { files, hostsFile } = (await inventoryRequest(cluster)).request.inventory.source;
  const secrets: Secrets = {};
  const text = concealText(files.find(({ path }) => path === hostsFile)?.text ?? '', secrets);
  return { text, secrets };
}

async function inventorySecrets(cluster: ClusterRow, draft: Draft): Promise<Secrets> {
  const editsHostsFile = draft.steps?.some(({ type }) => type === 'hosts');
  return editsHostsFile ? (await concealedHostsFile(cluster)).secrets : {};
}

export async function createChange(user: User, clusterId: string, typed: Draft): Promise<string> {
  const stored = concealDraft(typed, await inventorySecrets(await loadCluster(clusterId), typed));
  return db().$transaction(async (tx) => {
    const { id } = await tx.change.create({
      data: { clusterId, title: titleOf(typed), authorId: user.id, draft: seal(stored) },
      select: { id: true },
    });
    await addEditor(tx, id, user);
    await audit(tx, user, 'change.created', { clusterId, changeId: id });
    return id;
  });
}

export async function getDraft(changeId: string): Promise<SavedDraft> {
  const row = await loadChange(changeId);
  return { version: row.draftVersion, draft: unseal(row.draft, storedDraftSchema).draft };
}

export async function saveDraft(
  user: User,
  changeId: string,
  save: DraftSave,
): Promise<{ version: number }> {
  const fromInventory = await inventorySecrets((await loadChange(changeId)).cluster, save.draft);

  return withChange(changeId, async (tx, row) => {
    passGate('The draft was not saved.', editGate(statusOf(row)));
    const before = unseal(row.draft, storedDraftSchema);
    const writer = save.writer && `${user.id} ${save.writer}`;
    if (save.version !== row.draftVersion && !(writer && writer === before.writer)) {
      throw new Refusal('version-conflict', 'This draft was saved elsewhere since you opened it.');
    }

    const stored = concealDraft(save.draft, { ...fromInventory, ...before.secrets });
    const version = row.draftVersion + 1;
    await tx.change.update({
      where: { id: changeId },
      data: {
        title: titleOf(save.draft),
        draft: seal({ ...stored, writer }),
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
