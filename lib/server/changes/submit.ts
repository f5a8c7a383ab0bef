import type { User } from '@/lib/contract/accounts';
import type { Submission } from '@/lib/contract/changes';
import { InputError } from '@/lib/core/model/problem';
import { writePlan } from '@/lib/core/planfile';
import { basisOf, staleness, submitGate } from '@/lib/core/workflow';
import { audit } from '../audit';
import { clusterBasis } from '../clusters/inventories';
import { planDraft } from '../drafts/planning';
import { seal } from '../encryption';
import { Refusal } from '../errors';
import { addEditor, loadChange, passGate, statusOf, withChange, type ChangeRow } from './store';

const REFUSED = 'The change was not submitted.';

function checkSubmittable(row: ChangeRow, { version }: Submission): void {
  passGate(REFUSED, submitGate(statusOf(row)));
  if (row.draftVersion !== version) {
    throw new Refusal('version-conflict', 'This draft was saved elsewhere since you opened it.');
  }
}

/** Freezes the draft's plan and its inventories as the next revision. Nothing is planned after this. */
export async function submitChange(user: User, id: string, submission: Submission): Promise<void> {
  // Planning can take seconds, so it happens before the lock, and its basis is checked under it.
  const planned = await loadChange(id);
  checkSubmittable(planned, submission);
  const { result, problems, base } = await planDraft(planned);
  if (!result || problems.length > 0) throw new InputError(problems);
  const { plan, inventories, finalInventory } = result;
  if (submission.digest && submission.digest !== plan.digest) {
    const cause = 'The cluster has changed since this plan was shown. Read it again, then submit.';
    passGate(REFUSED, [{ code: 'digest-mismatch', cause }]);
  }

  await withChange(id, async (tx, row) => {
    checkSubmittable(row, submission);
    passGate(REFUSED, staleness(basisOf(plan), await clusterBasis(tx, row.cluster)));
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
        tag: row.cluster.tag,
        treatAs: row.cluster.treatAs,
        inventoryPath: row.cluster.inventoryPath,
        baseRevisionId: base.id,
        draft: row.draft,
        finalInventory: seal(finalInventory.source),
        submittedById: user.id,
        inventories: {
          create: [...inventories].map(([stepId, { source }]) => ({
            stepId,
            content: seal(source),
          })),
        },
      },
    });
    await tx.change.update({ where: { id }, data: { status: 'in_review', revision: number } });
    await addEditor(tx, id, user);
    const detail = { revision: number, digest: plan.digest, verdict: plan.verdict };
    await audit(tx, user, 'change.submitted', { clusterId: row.clusterId, changeId: id }, detail);
  });
}
