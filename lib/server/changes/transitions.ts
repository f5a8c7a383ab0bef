import type { User } from '@/lib/contract/accounts';
import { breakGlassWaives, cancelGate, completionGate, reopenGate } from '@/lib/core/carry';
import { readInventory } from '@/lib/core/inventory';
import { inventorySourceSchema } from '@/lib/core/model';
import { audit } from '../audit';
import type { Transaction } from '../db/client';
import { unseal } from '../encryption';
import { Refusal } from '../errors';
import { recordOutcome } from '../repository/outcome';
import { unmetAtStart } from '../review/start';
import { followSteps } from '../runs/aftermath';
import { judgedState } from './state';
import { NOT_SUBMITTED, passGate, setStatus, statusOf, withChange, type ChangeRow } from './store';

export { decide } from './decide';

/** Makes the change a draft again. Its next submission is a new revision, with no approvals. */
export function reopenChange(user: User, changeId: string): Promise<void> {
  return withChange(changeId, async (tx, row) => {
    passGate('The change was not reopened.', reopenGate(statusOf(row)));
    await setStatus(tx, changeId, 'draft');
    const subject = { clusterId: row.clusterId, changeId };
    await audit(tx, user, 'change.reopened', subject, { revision: row.revision });
  });
}

/** The caller holds the cluster's lock. */
export async function cancel(tx: Transaction, user: User, row: ChangeRow): Promise<void> {
  passGate('The change was not cancelled.', cancelGate(statusOf(row)));
  await setStatus(tx, row.id, 'cancelled');
  await audit(tx, user, 'change.cancelled', { clusterId: row.clusterId, changeId: row.id });
}

export function cancelChange(user: User, changeId: string): Promise<void> {
  return withChange(changeId, (tx, row) => cancel(tx, user, row));
}

/** Moves the cluster's inventory and etcd membership to the approved plan's end state. */
export function completeChange(user: User, changeId: string, digest: string): Promise<void> {
  const refused = 'The change was not marked done.';
  return withChange(changeId, async (tx, row) => {
    const state = await judgedState(tx, row);
    if (!state) throw new Refusal('conflict', refused, NOT_SUBMITTED);
    passGate(refused, completionGate(state, { userId: user.id, digest }));

    // The work is done, so refusing would only hide it. What a start would have met is kept.
    const passed = (await unmetAtStart(tx, row.clusterId, state, digest)).filter(breakGlassWaives);
    if (passed.length > 0) {
      const text = `Marked done at a time when it could not have been started. ${passed.map(({ cause }) => cause).join(' ')}`;
      await tx.comment.create({
        data: { changeId, revision: row.revision, authorId: user.id, text },
      });
    }

    const { finalInventory } = await tx.planRevision.findUniqueOrThrow({
      where: { id: state.revisionId },
      select: { finalInventory: true },
    });
    const inventory = readInventory(unseal(finalInventory, inventorySourceSchema));
    const { inventoryRevision } = await recordOutcome(tx, user, row.cluster, {
      id: changeId,
      planRevisionId: state.revisionId,
      inventory,
      leaving: state.plan.hosts.leaving,
      hasMoved: true,
    });
    await setStatus(tx, changeId, 'done');
    const waived = passed.map(({ code }) => code).join(', ');
    const detail = {
      revision: row.revision,
      digest,
      inventoryRevision: inventoryRevision!,
      ...(waived && { waived }),
    };
    await audit(tx, user, 'change.done', { clusterId: row.clusterId, changeId }, detail);
    await followSteps(tx, user, row.clusterId, state.plan, state.plan.steps);
  });
}
