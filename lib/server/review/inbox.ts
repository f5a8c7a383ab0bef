import type { User } from '@/lib/contract/accounts';
import type { ChangeSummary } from '@/lib/contract/changes';
import type { Page, PageQuery } from '@/lib/contract/common';
import type { InboxItem } from '@/lib/contract/review';
import { LISTED, summariser } from '../changes/summaries';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { belowNumber, toPage } from '../paging';
import { canAuthor, canReview, canRun, clusterFilter } from '../permissions';

/** What the reader has had to do with a change. */
interface Part {
  edited: boolean;
  approved: boolean;
  mayReview: boolean;
  mayReviewBreakGlass: boolean;
}

function waitsFor(change: ChangeSummary, part: Part): InboxItem['waitsFor'] | null {
  const { status, verdict, stale, reviewOwed } = change;
  if (reviewOwed && part.mayReviewBreakGlass) return 'break-glass-review';
  if (status === 'running') return 'run';
  if (status === 'done' || status === 'abandoned') return null;
  if (status === 'changes-requested' || verdict === 'blocked') return part.edited ? 'rework' : null;
  if (stale.length > 0) return part.edited ? 'new-plan' : null;
  if (status === 'approved') return 'start';
  if (part.mayReview && !part.approved) return 'review';
  return part.edited ? 'other-reviewers' : null;
}

function mayConcern(user: User): Prisma.ChangeWhereInput[] {
  const reviewed = clusterFilter(user, canReview);
  return [
    { clusterId: reviewed, status: 'in_review' },
    { clusterId: reviewed, breakGlass: { review: null } },
    // A run may need a second person, whoever wrote the change.
    { clusterId: clusterFilter(user, canRun), status: 'running' },
    {
      clusterId: clusterFilter(user, canAuthor),
      status: { in: ['in_review', 'changes_requested', 'approved'] },
      editors: { some: { userId: user.id } },
    },
  ];
}

/** A page can be short of its limit and still have a next one. */
export async function listInbox(user: User, query: PageQuery): Promise<Page<InboxItem>> {
  const mine = { userId: user.id };
  const rows = await db().change.findMany({
    where: { OR: mayConcern(user), number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    omit: LISTED.omit,
    include: {
      ...LISTED.include,
      cluster: { include: { policy: true } },
      editors: { where: mine },
      breakGlass: { select: { userId: true } },
      revisions: {
        where: { decisions: { some: { ...mine, kind: 'approve' } } },
        select: { number: true },
      },
    },
  });
  const summarise = await summariser(rows);

  const present = (row: (typeof rows)[number]): InboxItem[] => {
    const edited = row.editors.length > 0;
    const mayJudge = (hadAHand: boolean): boolean =>
      canReview(user, row.clusterId) && (!hadAHand || row.cluster.policy?.selfApproval === true);
    const change = summarise(row);
    const reason = waitsFor(change, {
      edited,
      approved: row.revisions.some(({ number }) => number === row.revision),
      mayReview: mayJudge(edited),
      mayReviewBreakGlass: mayJudge(edited || row.breakGlass?.userId === user.id),
    });
    return reason ? [{ waitsFor: reason, change }] : [];
  };
  const { items, nextCursor } = toPage(rows, query, ({ number }) => number, present);
  return { items: items.flat(), nextCursor };
}
