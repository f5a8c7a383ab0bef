import type { User } from '@/lib/contract/accounts';
import type {
  ChangeDetail,
  ChangeQuery,
  ChangeSummary,
  RevisionSummary,
} from '@/lib/contract/changes';
import type { Page } from '@/lib/contract/common';
import { verdictSchema } from '@/lib/core/model/finding';
import type { Unmet } from '@/lib/core/model/workflow';
import * as gates from '@/lib/core/workflow';
import { PERSON } from '../audit';
import { revisionsInForce } from '../clusters/inventories';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { belowNumber, toPage } from '../paging';
import { canAuthor, canReview, type Permission } from '../permissions';
import {
  NOT_SUBMITTED,
  loadChange,
  reviewState,
  statusOf,
  storedStatus,
  type ChangeRow,
} from './store';

export const OPEN: Prisma.ChangeWhereInput = { status: { notIn: ['done', 'cancelled'] } };

type ListedRow = Omit<ChangeRow, 'draft'>;

/** Looks up the newest revisions of these changes together, and presents any of them. */
async function summariser(rows: ListedRow[]): Promise<(row: ListedRow) => ChangeSummary> {
  const revisions = await db().planRevision.findMany({
    where: {
      OR: rows
        .filter(({ status }) => status !== 'draft')
        .map(({ id, revision }) => ({ changeId: id, number: revision })),
    },
    omit: { text: true, draft: true, finalInventory: true },
    include: { base: { select: { checksum: true } } },
  });
  const inventories = await revisionsInForce(rows.map(({ cluster }) => cluster));

  return (row) => {
    const newest = revisions.find(({ changeId }) => changeId === row.id);
    const checksum = inventories.get(row.clusterId)?.checksum ?? '';
    const awaitsRun = newest && gates.reopenGate(statusOf(row)).length === 0;
    return {
      id: row.id,
      number: row.number,
      title: row.title,
      status: statusOf(row),
      cluster: { id: row.cluster.id, name: row.cluster.name },
      author: row.author,
      revision: row.revision,
      verdict: newest ? verdictSchema.parse(newest.verdict) : null,
      stale: awaitsRun
        ? gates.staleness({ ...newest, ...newest.base }, { ...row.cluster, checksum })
        : [],
      windowStart: newest?.windowStart?.toISOString() ?? null,
      updatedAt: row.updatedAt.toISOString(),
    };
  };
}

export async function listChanges(query: ChangeQuery): Promise<Page<ChangeSummary>> {
  const { cluster, status } = query;
  const rows = await db().change.findMany({
    where: {
      clusterId: cluster,
      number: belowNumber(query),
      ...(status === 'open' ? OPEN : { status: status && storedStatus(status) }),
    },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    omit: { draft: true },
    include: { cluster: true, author: PERSON },
  });
  return toPage(rows, query, (row) => row.number, await summariser(rows));
}

export async function listPlanRevisions(changeId: string): Promise<RevisionSummary[]> {
  const rows = await db().planRevision.findMany({
    where: { changeId },
    orderBy: { number: 'desc' },
    omit: { text: true, draft: true, finalInventory: true },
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
      acknowledgements: decision.acknowledgements.map(({ findingId, reason }) => ({
        finding: findingId,
        reason,
      })),
    })),
  }));
}

export async function getChange(user: User, id: string): Promise<ChangeDetail> {
  const row = await loadChange(id);
  const status = statusOf(row);
  const [summarise, revisions, state, outcome] = await Promise.all([
    summariser([row]),
    listPlanRevisions(id),
    reviewState(db(), row),
    db().inventoryRevision.findUnique({ where: { changeId: id }, select: { number: true } }),
  ]);

  const ifAllowed = (allowed: Permission, unmet: Unmet[]): Unmet[] =>
    allowed(user)
      ? unmet
      : [{ code: 'role', cause: `Your role does not let you ${allowed.action}.` }];
  const through = (gate: typeof gates.completionGate): Unmet[] =>
    state ? gate(state, { userId: user.id, digest: state.plan.digest }) : NOT_SUBMITTED;

  return {
    ...summarise(row),
    revisions,

    unmet: {
      approve: ifAllowed(canReview, through(gates.approvalObstacles)),
      requestChanges: ifAllowed(canReview, through(gates.changeRequestGate)),
      complete: ifAllowed(canAuthor, through(gates.completionGate)),
      reopen: ifAllowed(canAuthor, gates.reopenGate(status)),
      cancel: ifAllowed(canAuthor, gates.cancelGate(status)),
    },
    resultingRevision: outcome?.number ?? null,
  };
}
