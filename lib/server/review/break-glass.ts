import type { User } from '@/lib/contract/accounts';
import { breakGlassSchema, type BreakGlass } from '@/lib/contract/changes';
import type { BreakGlassReview } from '@/lib/contract/review';
import { breakGlassReviewGate } from '@/lib/core/carry';
import { PERSON, audit } from '../audit';
import { reviewState } from '../changes/state';
import { NOT_SUBMITTED, passGate, withChange } from '../changes/store';
import type { Transaction } from '../db/client';
import type { Prisma } from '../db/generated/client';

export const BREAK_GLASS = {
  include: { user: PERSON, review: { include: { comment: { include: { author: PERSON } } } } },
} as const;

export async function loadBreakGlass(
  tx: Transaction,
  changeId: string,
): Promise<BreakGlass | null> {
  return presentBreakGlass(await tx.breakGlass.findUnique({ where: { changeId }, ...BREAK_GLASS }));
}

export function presentBreakGlass(
  row: Prisma.BreakGlassGetPayload<typeof BREAK_GLASS> | null,
): BreakGlass | null {
  if (!row) return null;
  const { user, createdAt, revision, reason, review } = row;
  return {
    by: user,
    at: createdAt.toISOString(),
    revision,
    reason,
    waived: breakGlassSchema.shape.waived.parse(row.waived),
    review: review && {
      by: review.comment.author,
      at: review.comment.createdAt.toISOString(),
      justified: review.justified,
      comment: review.comment.text,
    },
  };
}

export function reviewBreakGlass(
  user: User,
  changeId: string,
  { justified, comment }: BreakGlassReview,
): Promise<void> {
  return withChange(changeId, async (tx, row) => {
    const state = await reviewState(tx, row);
    const use = await loadBreakGlass(tx, changeId);
    const unmet = state ? breakGlassReviewGate(state, use, user.id) : NOT_SUBMITTED;
    passGate('The review was not recorded.', unmet);

    const { revision, clusterId } = row;
    const { id: commentId } = await tx.comment.create({
      data: { changeId, revision, authorId: user.id, text: comment },
    });
    await tx.breakGlassReview.create({ data: { changeId, commentId, justified } });
    const detail = { revision, outcome: justified ? 'justified' : 'not justified' };
    await audit(tx, user, 'change.break-glass-reviewed', { clusterId, changeId }, detail);
  });
}
