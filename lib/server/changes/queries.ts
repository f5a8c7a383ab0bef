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
import type { Prisma } from '../db/generated/client';
import { found } from '../errors';
import { canAuthor, canReview, canRun, type Permission } from '../permissions';
import { BREAK_GLASS, presentBreakGlass } from '../review/break-glass';
import { loadPolicy } from '../review/policy';
import { breakGlassObstacles, unmetAtStart } from '../review/start';
import { judgedState } from './state';
import { NOT_SUBMITTED, statusOf } from './store';
import { LISTED, SUMMARISED_REVISION, summaryOf, type ListedRow } from './summaries';

export { OPEN, listChanges } from './summaries';

const REVISIONS = {
  orderBy: { number: 'desc' },
  omit: SUMMARISED_REVISION.omit,
  include: {
    ...SUMMARISED_REVISION.include,
    submittedBy: PERSON,
    decisions: {
      orderBy: { createdAt: 'asc' },
      include: {
        user: { select: { ...PERSON.select, deactivatedAt: true } },
        acknowledgements: true,
      },
    },
  },
} as const;

function presentRevision(row: Prisma.PlanRevisionGetPayload<typeof REVISIONS>): RevisionSummary {
  return {
    number: row.number,
    digest: row.digest,
    verdict: verdictSchema.parse(row.verdict),
    inventoryRevision: row.base.number,
    submittedBy: row.submittedBy,
    submittedAt: row.submittedAt.toISOString(),
    decisions: row.decisions.map((decision) => ({
      id: decision.id,
      kind: decision.kind === 'approve' ? 'approve' : 'request-changes',
      by: { id: decision.user.id, name: decision.user.name },
      at: decision.createdAt.toISOString(),
      comment: decision.comment,
      own: decision.own,
      deactivated: decision.user.deactivatedAt !== null,
      acknowledgements: decision.acknowledgements.map(({ findingId, reason }) => ({
        finding: findingId,
        reason,
      })),
    })),
  };
}

export async function listPlanRevisions(changeId: string): Promise<RevisionSummary[]> {
  const rows = await db().planRevision.findMany({ where: { changeId }, ...REVISIONS });
  return rows.map(presentRevision);
}

async function unmetFor(
  user: User,
  row: ListedRow,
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
  const stored = await db().change.findUnique({
    where: { id },
    omit: LISTED.omit,
    include: {
      ...LISTED.include,
      revisions: REVISIONS,
      breakGlass: BREAK_GLASS,
      outcome: { select: { number: true } },
      target: { select: { pullRequest: true, commit: true } },
    },
  });
  const row = found(stored, 'change');
  const state = await judgedState(db(), row);
  const breakGlass = presentBreakGlass(row.breakGlass);
  const policy = state?.policy ?? (await loadPolicy(db(), row.clusterId));

  return {
    ...summaryOf(row, {
      newest: row.status === 'draft' ? undefined : row.revisions[0],
      basis: state?.cluster,
      reviewOwed: breakGlass !== null && breakGlass.review === null,
    }),
    stale: state && row.status !== 'draft' ? outOfDate(state) : [],
    revisions: row.revisions.map(presentRevision),
    target: row.target,
    policy,
    approvals: state && {
      given: countedApprovals(state.approvals, policy).length,
      needed: approvalsNeeded(state.plan, policy),
    },
    breakGlass,
    evidenceTooOld: Boolean(state?.evidence.tooOld.length),
    unmet: await unmetFor(user, row, state, breakGlass),
    resultingRevision: row.outcome?.number ?? null,
  };
}
