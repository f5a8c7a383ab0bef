import * as z from 'zod';
import { planComparisonSchema, policySchema } from '@/lib/core/model';
import { changeSummarySchema } from './changes';
import { instantSchema, personSchema, proseSchema } from './common';

export const newPolicySchema = z
  .strictObject(policySchema.shape)
  .refine(({ approvers, controlPlaneApprovers }) => controlPlaneApprovers >= approvers, {
    path: ['controlPlaneApprovers'],
    error: 'a change to the control plane or etcd cannot need fewer approvers than any other',
  });

const revisionNumberSchema = z.number().int().min(1).max(1_000_000);
export const revisionBodySchema = z.strictObject({ revision: revisionNumberSchema });

export const commentSchema = z.object({
  id: z.string(),
  by: personSchema,
  at: instantSchema,
  revision: z.number(),
  /** As it was in that revision. Null for a comment on the whole plan. */
  step: z.object({ id: z.string(), title: z.string() }).nullable(),
  text: z.string(),
});
export type Comment = z.infer<typeof commentSchema>;

export const newCommentSchema = z.strictObject({
  revision: revisionNumberSchema,
  /** A step's `id`. Without it the comment is on the whole plan. */
  step: z.string().optional(),
  text: proseSchema.min(1, 'a comment needs some text'),
});
export type NewComment = z.infer<typeof newCommentSchema>;

export const breakGlassReviewSchema = z.strictObject({
  justified: z.boolean(),
  comment: proseSchema.min(1, 'say what you found'),
});
export type BreakGlassReview = z.infer<typeof breakGlassReviewSchema>;

export const inboxItemSchema = z.object({
  waitsFor: z.enum([
    'review',
    'break-glass-review',
    'rework',
    'new-plan',
    'start',
    'run',
    'other-reviewers',
  ]),
  change: changeSummarySchema,
});
export type InboxItem = z.infer<typeof inboxItemSchema>;

export const revisionComparisonSchema = z.object({
  /** The revision compared with. Null where none was named and the caller has read no earlier one. */
  since: z.number().nullable(),
  differences: planComparisonSchema.nullable(),
});
export type RevisionComparison = z.infer<typeof revisionComparisonSchema>;
