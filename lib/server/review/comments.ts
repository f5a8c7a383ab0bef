import type { User } from '@/lib/contract/accounts';
import type { Page, PageQuery } from '@/lib/contract/common';
import type { Comment, NewComment } from '@/lib/contract/review';
import { PERSON, audit } from '../audit';
import { getPlan } from '../changes/plans';
import { withChange } from '../changes/store';
import { db } from '../db/client';
import type { Prisma } from '../db/generated/client';
import { found } from '../errors';
import { belowNumber, toPage } from '../paging';

const WITH = { author: PERSON } as const;

function present(row: Prisma.CommentGetPayload<{ include: typeof WITH }>): Comment {
  const { id, author, createdAt, revision, stepId, stepTitle, text } = row;
  const step = stepId === null ? null : { id: stepId, title: stepTitle ?? '' };
  return { id, by: author, at: createdAt.toISOString(), revision, step, text };
}

export async function listComments(changeId: string, query: PageQuery): Promise<Page<Comment>> {
  const rows = await db().comment.findMany({
    where: { changeId, number: belowNumber(query) },
    orderBy: { number: 'desc' },
    take: query.limit + 1,
    include: WITH,
  });
  return toPage(rows, query, ({ number }) => number, present);
}

export async function addComment(
  user: User,
  changeId: string,
  given: NewComment,
): Promise<Comment> {
  const { revision } = given;
  const { steps } = await getPlan(changeId, String(revision));
  const named = steps.find(({ id }) => id === given.step);
  const step = given.step === undefined ? undefined : found(named, 'step');

  return withChange(changeId, async (tx, { clusterId }) => {
    const row = await tx.comment.create({
      data: {
        changeId,
        revision,
        stepId: step?.id,
        stepTitle: step?.title,
        text: given.text,
        authorId: user.id,
      },
      include: WITH,
    });
    const detail = { revision, step: step?.id ?? null };
    await audit(tx, user, 'change.commented', { clusterId, changeId }, detail);
    return present(row);
  });
}
