import type { User } from '@/lib/contract/accounts';
import type { NewDecision } from '@/lib/contract/changes';
import {
  approvalGate,
  approvalsNeeded,
  changeRequestGate,
  countedApprovals,
  statusByApprovals,
} from '@/lib/core/carry';
import { audit } from '../audit';
import type { Transaction } from '../db/client';
import { Refusal } from '../errors';
import { recordRead } from '../review/reads';
import {
  carriedReason,
  recordStanding,
  standingForPlan,
} from '../review/standing-acknowledgements';
import { judgedState, reviewState } from './state';
import { NOT_SUBMITTED, passGate, setStatus, withChange, type ChangeRow } from './store';

type Decide = (tx: Transaction, row: ChangeRow, user: User, given: NewDecision) => Promise<void>;

const approve: Decide = async (tx, row, user, { digest, comment, acknowledgements }) => {
  const refused = 'The plan was not approved.';
  const state = await judgedState(tx, row);
  if (!state) throw new Refusal('conflict', refused, NOT_SUBMITTED);
  const act = { userId: user.id, digest };
  const written = acknowledgements.filter(({ reason }) => reason.trim() !== '');
  const standing = await standingForPlan(row, row.revision, state.plan, tx);
  const reasons = new Map([
    ...standing.map((one) => [one.finding, carriedReason(one)] as const),
    ...written.map(({ finding, reason }) => [finding, reason] as const),
  ]);
  passGate(refused, approvalGate(state, act, reasons));

  const approval = await tx.decision.create({
    select: { id: true, userId: true, own: true },
    data: {
      planRevisionId: state.revisionId,
      ...act,
      kind: 'approve',
      comment,
      acknowledgements: {
        create: [...reasons].map(([findingId, reason]) => ({ findingId, reason })),
      },
    },
  });
  const { plan, policy } = state;
  const approvals = [...state.approvals, approval];
  await setStatus(tx, row.id, statusByApprovals(plan, approvals, policy));
  const detail = {
    revision: row.revision,
    digest,
    approvals: countedApprovals(approvals, policy).length,
    needed: approvalsNeeded(plan, policy),
    ...(approval.own && { approver: 'author' }),
  };
  await audit(tx, user, 'change.approved', { clusterId: row.clusterId, changeId: row.id }, detail);

  const firstAcknowledged = plan.findings.filter(
    ({ id }) => reasons.has(id) && !standing.some(({ finding }) => finding === id),
  );
  await recordStanding(tx, user, row, approval.id, firstAcknowledged);
};

const sendBack: Decide = async (tx, row, user, { digest, comment }) => {
  const refused = 'The plan was not sent back.';
  const state = await reviewState(tx, row);
  if (!state) throw new Refusal('conflict', refused, NOT_SUBMITTED);
  const act = { userId: user.id, digest };
  passGate(refused, changeRequestGate(state, act));

  await tx.decision.create({
    data: {
      planRevisionId: state.revisionId,
      ...act,
      kind: 'request_changes',
      comment,
    },
  });
  await setStatus(tx, row.id, 'changes-requested');
  const subject = { clusterId: row.clusterId, changeId: row.id };
  await audit(tx, user, 'change.sent-back', subject, { revision: row.revision, digest });
};

export function decide(user: User, changeId: string, decision: NewDecision): Promise<void> {
  return withChange(changeId, async (tx, row) => {
    await (decision.kind === 'approve' ? approve : sendBack)(tx, row, user, decision);
    await recordRead(tx, user, changeId, row.revision);
  });
}
