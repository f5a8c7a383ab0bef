import * as z from 'zod';
import { inventoryStateSchema, type ChangeStatus } from '@/lib/core/model';
import { changeLabel, changeSummarySchema, type ChangeSummary } from './changes';
import { clusterSettingsSchema, commitIdSchema, uploadSchema } from './clusters';
import { instantSchema, lineSchema, personSchema } from './common';

export const MOST_CLUSTERS = 100;

export const repositoryImportSchema = z.strictObject({
  upload: uploadSchema,
  /** For the clusters whose files name no tag. */
  tag: clusterSettingsSchema.shape.tag.optional(),
  /** Which to take, and any setting that differs from the preview's. By default, all. */
  clusters: z
    .array(clusterSettingsSchema.partial().extend({ hostsFile: z.string() }))
    .min(1)
    .max(MOST_CLUSTERS)
    .optional(),
});
export type RepositoryImport = z.infer<typeof repositoryImportSchema>;

const diffSchema = z.object({
  patch: z.string(),
  /** Values are hidden or lines left out, so it is for reading only. */
  masked: z.boolean(),
});
export type Diff = z.infer<typeof diffSchema>;

export const repositoryStatusSchema = z.object({
  /** Of the last push that named one. */
  commit: z.string().nullable(),
  /** What the inventory in force has, and the last push had not. */
  lacks: diffSchema.extend({ sinceRevision: z.number() }).nullable(),
  /** A push that came during a run. With a `refusal`, the run has ended and it was not stored. */
  held: z
    .object({
      commit: z.string().nullable(),
      by: personSchema,
      at: instantSchema,
      refusal: z.string().nullable(),
    })
    .nullable(),
});
export type RepositoryStatus = z.infer<typeof repositoryStatusSchema>;

export const targetUploadSchema = z.strictObject({ upload: uploadSchema });

export const targetChangeSchema = targetUploadSchema.extend({
  title: lineSchema('a title').optional(),
  /** For the draft's window. */
  timeZone: z.string().max(100).optional(),
});
export type TargetChange = z.infer<typeof targetChangeSchema>;

export const pullRequestSchema = z.strictObject({
  /** Its address, or any other name that stays the same from push to push. */
  pullRequest: lineSchema('a pull request', 500),
  /** The cluster's files where the branch left its base, and at its head. */
  from: uploadSchema,
  to: uploadSchema,
  commit: commitIdSchema.optional(),
  title: lineSchema('a title').optional(),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

export const pullRequestReplySchema = z.object({
  /** It needs no run, or exactly these files are approved, running or done. */
  approved: z.boolean(),
  /** Where it stands, in a sentence. */
  text: z.string(),
  change: changeSummarySchema.nullable(),
});
export type PullRequestReply = z.infer<typeof pullRequestReplySchema>;

const STANDS: Record<ChangeStatus, string> = {
  draft: 'is a draft',
  'in-review': 'is waiting for review',
  'changes-requested': 'was sent back',
  approved: 'is approved',
  running: 'is running',
  done: 'is done',
  abandoned: 'ended early',
  cancelled: 'was cancelled',
};

export function approvalOf(change: ChangeSummary): PullRequestReply {
  const { number, status, stale, verdict, reviewOwed } = change;
  const refused = (why: string): PullRequestReply => ({
    approved: false,
    text: `${changeLabel(number)} ${why}`,
    change,
  });
  if (stale[0]) return refused(`is out of date. ${stale[0].cause}`);
  if (verdict === 'blocked' && status === 'in-review') return refused('is blocked.');
  if (reviewOwed) return refused('was started with break-glass, and still needs its review.');
  const approved = ['approved', 'running', 'done'].includes(status);
  return { ...refused(`${STANDS[status]}.`), approved };
}

export const startingStateSchema = z.object({
  state: inventoryStateSchema,
  /** The inventory revision in force, and its commit. */
  revision: z.number(),
  commit: z.string().nullable(),
  /** From those files back to the ones that the steps start from. Null where they are the same. */
  rewind: diffSchema.extend({ command: z.string().nullable() }).nullable(),
});
export type StartingState = z.infer<typeof startingStateSchema>;
