import type { User } from '@/lib/contract/accounts';
import type { BreakGlass, ChangeDetail, RevisionSummary } from '@/lib/contract/changes';
import {
  type JudgedState,
  approvalObstacles,
  approvalsNeeded,
  breakGlassReviewGate,
  cancelGate,
  changeRequestGate,
  completionGate,
  countedApprovals,
  outOfDate,
  reopenGate,
  replanGate,
} from '@/lib/core/carry';
import { verdictSchema, type Unmet } from '@/lib/core/model';
import { PERSON } from '../audit';
import { db } from '../db/client';
import { canAuthor, canReview, canRun, type Permission } from '../permissions';
import { loadBreakGlass } from '../review/break-glass';
import { loadPolicy } from '../review/policy';
import { breakGlassObstacles, unmetAtStart } from '../review/start';
import { judgedState } from './state';
import { NOT_SUBMITTED, loadChange, statusOf, type ChangeRow } from './store';
import { summariser } from './summaries';

export { OPEN, listChanges } from './summaries';

export async function listPlanRevisions(changeId: string): Promise<RevisionSummary[]> {
  const rows = await db().planRevision.findMany({
    where: { changeId },
    orderBy: { number: 'desc' },
    omit: { text: true, draft: true, finalInventory: true, hosts: true },
    include: {
      submittedBy: PERSON,
      base: { select: { number: true } },
      decisions: {
        orderBy: { createdAt: 'asc' },
        include: { user: PERSON, acknowledgements: true },
      },
    },
  });
  return rows.map((row) => ({
    number: row.number,
    digest: row.digest,
    verdict: verdictSchema.parse(row.verdict),
    inventoryRevision: row.base.number,
    submittedBy: row.submittedBy,
    submittedAt: row.submittedAt.toISOString(),
    decisions: row.decisions.map((decision) => ({
      id: decision.id,
      kind: decision.kind === 'approve' ? 'approve' : 'request-changes',
      by: decision.user,
      at: decision.createdAt.toISOString(),
      comment: decision.comment,
      own: decision.own,
      acknowledgements: decision.acknowledgements.map(({ findingId, reason }) => ({
        finding: findingId,
        reason,
      })),
    })),
  }));
}

async function unmetFor(
  user: User,
  row: ChangeRow,
  state: JudgedState | null,
  breakGlass: BreakGlass | null,
): Promise<ChangeDetail['unmet']> {
  const { clusterId } = row;
  const status = statusOf(row);
  const ifAllowed = (allowed: Permission, unmet: Unmet[] = NOT_SUBMITTED): Unmet[] =>
    allowed(user, clusterId)
      ? unmet
      : [{ code: 'role', cause: `Your role does not let you ${allowed.action}.` }];
  const through = (gate: typeof approvalObstacles): Unmet[] | undefined =>
    state ? gate(state, { userId: user.id, digest: state.plan.digest }) : undefined;
  const start = state ? await unmetAtStart(db(), clusterId, state, state.plan.digest) : [];

  return {
    approve: ifAllowed(canReview, through(approvalObstacles)),
    requestChanges: ifAllowed(canReview, through(changeRequestGate)),
    complete: ifAllowed(canAuthor, through(completionGate)),
    reopen: ifAllowed(canAuthor, reopenGate(status)),
    cancel: ifAllowed(canAuthor, cancelGate(status)),
    replan: ifAllowed(canAuthor, replanGate(status)),
    start: ifAllowed(
      canRun,
      through(() => start),
    ),
    breakGlass: ifAllowed(
      canRun,
      through(({ policy }) => breakGlassObstacles(user, clusterId, policy, start)),
    ),
    reviewBreakGlass: ifAllowed(
      canReview,
      through((now) => breakGlassReviewGate(now, breakGlass, user.id)),
    ),
  };
}

export async function getChange(user: User, id: string): Promise<ChangeDetail> {
  const row = await loadChange(id);
  const [summarise, revisions, state, breakGlass, outcome] = await Promise.all([
    summariser([row]),
    listPlanRevisions(id),
    judgedState(db(), row),
    loadBreakGlass(db(), id),
    db().inventoryRevision.findUnique({ where: { changeId: id }, select: { number: true } }),
  ]);
  const policy = state?.policy ?? (await loadPolicy(db(), row.clusterId));

  return {
    ...summarise(row),
    stale: state && row.status !== 'draft' ? outOfDate(state) : [],
    revisions,
    policy,
    approvals: state && {
      given: countedApprovals(state.approvals, policy).length,
      needed: approvalsNeeded(state.plan, policy),
    },
    breakGlass,
    evidenceTooOld: Boolean(state?.evidence.tooOld.length),
    unmet: await unmetFor(user, row, state, breakGlass),
    resultingRevision: outcome?.number ?? null,
  };
}
