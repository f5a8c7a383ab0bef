import type { User } from '@/lib/contract/accounts';
import type { Submission } from '@/lib/contract/changes';
import { alteredHosts, basisOf, replanGate, staleness, submitGate } from '@/lib/core/carry';
import { InputError, type PlanResult } from '@/lib/core/model';
import { writePlan } from '@/lib/core/plan';
import { audit } from '../audit';
import {
  basisWith,
  loadInventory,
  loadRevision,
  meaningsOf,
  type StoredRevision,
} from '../clusters/inventories';
import type { Transaction } from '../db/client';
import { planDraft } from '../drafts/planning';
import { seal } from '../encryption';
import { Refusal } from '../errors';
import { recordRead } from '../review/reads';
import { addEditor, loadChange, passGate, statusOf, withChange, type ChangeRow } from './store';

const REFUSED = 'The change was not submitted.';

interface Planned extends PlanResult {
  base: StoredRevision;
}

/** Planning can take seconds, so it happens before the lock, and its basis is checked under it. */
async function planWhole(row: ChangeRow): Promise<Planned> {
  const { result, problems, base } = await planDraft(row);
  if (!result || problems.length > 0) throw new InputError(problems);
  return { ...result, base };
}

/** Freezes the plan and its inventories as the next revision. Nothing is planned after this. */
async function addRevision(
  tx: Transaction,
  user: User,
  row: ChangeRow,
  { plan, inventories, finalInventory, base }: Planned,
): Promise<void> {
  const { id, clusterId, cluster } = row;
  const meanings = meaningsOf(await loadInventory(base, tx), finalInventory);
  const inForce = await loadRevision(tx, clusterId, cluster.revision);
  passGate(REFUSED, staleness(basisOf(plan), basisWith(cluster, inForce, { base, ...meanings })));
  const number = row.revision + 1;
  await tx.planRevision.create({
    select: { id: true },
    data: {
      changeId: id,
      number,
      text: writePlan(plan),
      digest: plan.digest,
      verdict: plan.verdict,
      windowStart: plan.window && new Date(plan.window.start),
      windowEnd: plan.window && new Date(plan.window.end),
      timeZone: plan.window?.timeZone,
      tag: row.cluster.tag,
      treatAs: row.cluster.treatAs,
      inventoryPath: row.cluster.inventoryPath,
      baseRevisionId: base.id,
      ...meanings,
      hosts: alteredHosts(plan),
      draft: row.draft,
      finalInventory: seal(finalInventory.source),
      submittedById: user.id,
      inventories: {
        create: [...inventories].map(([stepId, { source }]) => ({ stepId, content: seal(source) })),
      },
    },
  });
  await tx.change.update({ where: { id }, data: { status: 'in_review', revision: number } });
  await addEditor(tx, id, user);
  await recordRead(tx, user, id, number);
  const detail = { revision: number, digest: plan.digest, verdict: plan.verdict };
  await audit(tx, user, 'change.submitted', { clusterId, changeId: id }, detail);
}

function checkSubmittable(row: ChangeRow, { version }: Submission): void {
  passGate(REFUSED, submitGate(statusOf(row)));
  if (row.draftVersion !== version) {
    throw new Refusal('version-conflict', 'This draft was saved elsewhere since you opened it.');
  }
}

export async function submitChange(user: User, id: string, submission: Submission): Promise<void> {
  const before = await loadChange(id);
  checkSubmittable(before, submission);
  const planned = await planWhole(before);
  if (submission.digest && submission.digest !== planned.plan.digest) {
    const cause = 'The cluster has changed since this plan was shown. Read it again, then submit.';
    passGate(REFUSED, [{ code: 'digest-mismatch', cause }]);
  }
  await withChange(id, (tx, row) => {
    checkSubmittable(row, submission);
    return addRevision(tx, user, row, planned);
  });
}

function checkReplannable(row: ChangeRow, revision: number): void {
  const refused = 'The change was not planned again.';
  passGate(refused, replanGate(statusOf(row)));
  if (row.revision !== revision) {
    const cause = `The newest revision is ${row.revision}. Read that one first.`;
    passGate(refused, [{ code: 'revision-mismatch', cause }]);
  }
}

/** Plans the same request against the cluster as it is now, and submits that in place of `revision`. */
export async function replanChange(user: User, id: string, revision: number): Promise<void> {
  const before = await loadChange(id);
  checkReplannable(before, revision);
  const planned = await planWhole(before);
  await withChange(id, async (tx, row) => {
    checkReplannable(row, revision);
    const subject = { clusterId: row.clusterId, changeId: id };
    await audit(tx, user, 'change.replanned', subject, { revision });
    await addRevision(tx, user, row, planned);
  });
}
