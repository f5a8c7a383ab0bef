import * as z from 'zod';
import {
  changeStatusSchema,
  inventoryStateSchema,
  planSchema,
  policySchema,
  unmetSchema,
  verdictSchema,
} from '@/lib/core/model';
import {
  instantSchema,
  lineSchema,
  pageQuerySchema,
  personSchema,
  problemSchema,
  proseSchema,
} from './common';
import { standingAcknowledgementSchema } from './standing';

/** How a change is named on screen and on paper. */
export const changeLabel = (number: number): string => `CHG-${number}`;

export const changeSummarySchema = z.object({
  id: z.string(),
  number: z.number(),
  title: z.string(),
  status: changeStatusSchema,
  cluster: z.object({ id: z.string(), name: z.string() }),
  author: personSchema,
  /** The newest submitted revision; 0 before the first. */
  revision: z.number(),
  /** Of the submitted plan; null for a draft. */
  verdict: verdictSchema.nullable(),
  /** How the cluster has moved on since the open plan was made. */
  stale: z.array(unmetSchema),
  /** How the inventory in force stands to a plan that waits. */
  inventoryState: inventoryStateSchema.nullable(),
  windowStart: instantSchema.nullable(),
  /** It was started with break-glass, and nobody has reviewed that yet. */
  reviewOwed: z.boolean(),
  updatedAt: instantSchema,
});
export type ChangeSummary = z.infer<typeof changeSummarySchema>;

export const changeQuerySchema = pageQuerySchema.extend({
  cluster: z.uuid().optional(),
  pullRequest: lineSchema('a pull request', 500).optional(),
  status: z.enum([...changeStatusSchema.options, 'open']).optional(),
});
export type ChangeQuery = z.infer<typeof changeQuerySchema>;

export const decisionSchema = z.object({
  id: z.string(),
  kind: z.enum(['approve', 'request-changes']),
  by: personSchema,
  at: instantSchema,
  comment: z.string(),
  /** An approval by someone who also wrote or edited the change. */
  own: z.boolean(),
  /** Its giver's account is deactivated now, so an approval does not count. */
  deactivated: z.boolean().optional(),
  acknowledgements: z.array(z.object({ finding: z.string(), reason: z.string() })),
});
export type Decision = z.infer<typeof decisionSchema>;

export const revisionSummarySchema = z.object({
  number: z.number(),
  digest: z.string(),
  verdict: verdictSchema,
  inventoryRevision: z.number(),
  submittedBy: personSchema,
  submittedAt: instantSchema,
  decisions: z.array(decisionSchema),
});
export type RevisionSummary = z.infer<typeof revisionSummarySchema>;

const unmetListSchema = z.array(unmetSchema);

export const breakGlassSchema = z.object({
  by: personSchema,
  at: instantSchema,
  revision: z.number(),
  reason: z.string(),
  /** The conditions of the start gate that it passed. */
  waived: unmetListSchema,
  /** Null while it is owed. */
  review: z
    .object({ by: personSchema, at: instantSchema, justified: z.boolean(), comment: z.string() })
    .nullable(),
});
export type BreakGlass = z.infer<typeof breakGlassSchema>;

export const changeDetailSchema = changeSummarySchema.extend({
  /** Newest first. */
  revisions: z.array(revisionSummarySchema),
  /** Where it plans the way to a changed inventory. */
  target: z
    .object({ pullRequest: z.string().nullable(), commit: z.string().nullable() })
    .nullable(),
  policy: policySchema,
  /** Of the newest revision, under today's policy. Null before the first submission. */
  approvals: z.object({ given: z.number(), needed: z.number() }).nullable(),
  breakGlass: breakGlassSchema.nullable(),
  /** The cluster's evidence has to be collected again before this plan can start. */
  evidenceTooOld: z.boolean(),
  /** What stands between the caller and each action. An empty list means nothing does. */
  unmet: z.object({
    approve: unmetListSchema,
    requestChanges: unmetListSchema,
    complete: unmetListSchema,
    reopen: unmetListSchema,
    cancel: unmetListSchema,
    replan: unmetListSchema,
    start: unmetListSchema,
    /** What would still stop a start if the caller broke glass. */
    breakGlass: unmetListSchema,
    reviewBreakGlass: unmetListSchema,
  }),
  /** The inventory revision that marking it done made. */
  resultingRevision: z.number().nullable(),
});
export type ChangeDetail = z.infer<typeof changeDetailSchema>;

export const drawnPlanSchema = z.object({ plan: planSchema, timelineSvg: z.string() });
export type DrawnPlan = z.infer<typeof drawnPlanSchema>;

export const draftCheckSchema = z.object({
  version: z.number(),
  /** What must be fixed before the draft can be submitted. */
  problems: z.array(problemSchema),
  /** What reading its host lists warned of. These stop nothing. */
  warnings: z.array(problemSchema).optional(),
  /** Null where the problems leave nothing to plan. */
  result: drawnPlanSchema.nullable(),
  /** The acknowledgements for every plan that answer its findings. */
  standing: z.array(standingAcknowledgementSchema).optional(),
  /** The planner's steps that the draft's own list leaves out. */
  omittedSteps: z.array(z.object({ id: z.string(), title: z.string() })),
  /** The ids of all the planner's steps, in its own order. */
  generatedOrder: z.array(z.string()),
  /** The planner's commands before any edit of the author's, by `id`. */
  generatedCommands: z.record(z.string(), z.string().optional()),
  /** The inventory revision that it was planned against. */
  inventoryRevision: z.number(),
  /** The plan's step for each step of the author's own, by its key in the draft. */
  ownStepIds: z.record(z.string(), z.string()),
});
export type DraftCheck = z.infer<typeof draftCheckSchema>;

export const submissionSchema = z.strictObject({
  version: z.number().int(),
  /** If given, the submission is refused unless the plan comes out with this digest. */
  digest: z.string().optional(),
});
export type Submission = z.infer<typeof submissionSchema>;

export const newDecisionSchema = z
  .strictObject({
    kind: decisionSchema.shape.kind,
    digest: z.string(),
    comment: proseSchema.default(''),
    acknowledgements: z
      .array(z.strictObject({ finding: z.string(), reason: proseSchema }))
      .default([]),
  })
  .refine(({ kind, comment }) => kind === 'approve' || comment !== '', {
    path: ['comment'],
    error: 'say what the author should change',
  });
export type NewDecision = z.infer<typeof newDecisionSchema>;

export const RUNBOOK_FORMATS = ['print', 'sheet', 'html', 'markdown', 'json'] as const;
export type RunbookFormat = (typeof RUNBOOK_FORMATS)[number];
