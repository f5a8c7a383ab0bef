import type { User } from '@/lib/contract/accounts';
import type { NewDecision } from '@/lib/contract/changes';
import { readInventory } from '@/lib/core/inventory';
import { inventorySourceSchema } from '@/lib/core/model/source';
import { readPlan } from '@/lib/core/planfile';
import { maskText } from '@/lib/core/secrets';
import {
  approvalGate,
  cancelGate,
  changeRequestGate,
  completionGate,
  reopenGate,
} from '@/lib/core/workflow';
import { audit } from '../audit';
import { recordRevision } from '../clusters/record-revision';
import { unseal } from '../encryption';
import { Refusal } from '../errors';
import { NOT_SUBMITTED, passGate, reviewState, setStatus, statusOf, withChange } from './store';

export function decide(user: User, changeId: string, decision: NewDecision): Promise<void> {
  const { digest } = decision;
  const approving = decision.kind === 'approve';
  const refused = approving ? 'The plan was not approved.' : 'The plan was not sent back.';
  const acknowledgements = approving ? decision.acknowledgements : [];
  const reasons = new Map(acknowledgements.map(({ finding, reason }) => [finding, reason]));

  return withChange(changeId, async (tx, row) => {
    const state = await reviewState(tx, row);
    if (!state) throw new Refusal('conflict', refused, NOT_SUBMITTED);
    const act = { userId: user.id, digest };
    passGate(
      refused,
      approving ? approvalGate(state, act, reasons) : changeRequestGate(state, act),
    );

    await tx.decision.create({
      data: {
        planRevisionId: state.revisionId,
        ...act,
        kind: approving ? 'approve' : 'request_changes',
        comment: maskText(decision.comment),
        acknowledgements: {
          create: [...reasons].map(([findingId, reason]) => ({
            findingId,
            reason: maskText(reason),
          })),
        },
      },
    });
    await setStatus(tx, changeId, approving ? 'approved' : 'changes-requested');
    const action = approving ? 'change.approved' : 'change.sent-back';
    const subject = { clusterId: row.clusterId, changeId };
    await audit(tx, user, action, subject, { revision: row.revision, digest });
  });
}

/** Makes the change a draft again. Its next submission is a new revision, with no approvals. */
export function reopenChange(user: User, changeId: string): Promise<void> {
  return withChange(changeId, async (tx, row) => {
    passGate('The change was not reopened.', reopenGate(statusOf(row)));
    await setStatus(tx, changeId, 'draft');
    const subject = { clusterId: row.clusterId, changeId };
    await audit(tx, user, 'change.reopened', subject, { revision: row.revision });
  });
}

export function cancelChange(user: User, changeId: string): Promise<void> {
  return withChange(changeId, async (tx, row) => {
    passGate('The change was not cancelled.', cancelGate(statusOf(row)));
    await setStatus(tx, changeId, 'cancelled');
    await audit(tx, user, 'change.cancelled', { clusterId: row.clusterId, changeId });
  });
}

/** Moves the cluster's inventory and etcd membership to the approved plan's end state. */
export function completeChange(user: User, changeId: string, digest: string): Promise<void> {
  const refused = 'The change was not marked done.';
  return withChange(changeId, async (tx, row) => {
    const state = await reviewState(tx, row);
    if (!state) throw new Refusal('conflict', refused, NOT_SUBMITTED);
    passGate(refused, completionGate(state, { userId: user.id, digest }));

    const { text, finalInventory } = await tx.planRevision.findUniqueOrThrow({
      where: { id: state.revisionId },
    });
    const inventory = readInventory(unseal(finalInventory, inventorySourceSchema));
    const change = { id: changeId, leaving: readPlan(text).hosts.leaving };
    const inventoryRevision = await recordRevision(tx, user, row.cluster, inventory, change);
    await setStatus(tx, changeId, 'done');
    const detail = { revision: row.revision, digest, inventoryRevision };
    await audit(tx, user, 'change.done', { clusterId: row.clusterId, changeId }, detail);
  });
}
