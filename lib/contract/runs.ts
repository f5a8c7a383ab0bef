import * as z from 'zod';
import {
  draftKindSchema,
  eventIdSchema,
  LONGEST_OUTPUT,
  momentSchema,
  moveFactSchema,
  moveSchema,
  placeSchema,
  reasonSchema,
  recordedEventSchema,
  retrySchema,
  runProgressSchema,
  runReportSchema,
  runStatusSchema,
  statedFactSchema,
  topologySchema,
  unmetSchema,
} from '@/lib/core/model';
import { instantSchema, lineSchema, personSchema } from './common';

/** A runner that is silent for this long counts as dead, and its run may be taken over. */
export const LEASE_SECONDS = 60;

export const runStartSchema = z.strictObject({
  digest: z.string(),
  breakGlassReason: reasonSchema.optional(),
});
export type RunStart = z.infer<typeof runStartSchema>;

/** The `sequence` of the last event that the caller has. */
const after = z
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1)
  .default(0);
export const afterQuerySchema = z.object({
  after: z.coerce.number().pipe(after.unwrap()).default(0),
});

export const logQuerySchema = afterQuerySchema.extend({
  step: lineSchema('a step', 400).optional(),
  /** The newest chunks, in place of the oldest. */
  tail: z.stringbool().default(false),
});

export const leaseRequestSchema = z.strictObject({
  /** Chosen by the runner and kept with its journal. It is never shown. */
  holder: eventIdSchema,
  /** Where the runner is, for people: `ops@controller-1`. */
  label: lineSchema('a label'),
  /** Takes the run from a runner whose lease has run out. A live one is never ousted. */
  takeOver: z.boolean().default(false),
  after,
});
export type LeaseRequest = z.infer<typeof leaseRequestSchema>;

/** The holder gives its lease up; anyone else may end one that has run out, with `takeOver`. */
export const leaseReleaseSchema = z.strictObject({
  holder: eventIdSchema.optional(),
  takeOver: z.boolean().default(false),
});
export type LeaseRelease = z.infer<typeof leaseReleaseSchema>;

export const leaseSchema = z.object({
  label: z.string(),
  by: personSchema,
  seenAt: instantSchema,
  alive: z.boolean(),
});
export type Lease = z.infer<typeof leaseSchema>;

/** Stored whole or not at all. Events that are already stored are passed over. */
export const eventBatchSchema = z.strictObject({
  /** A runner's. The batch renews its lease. */
  holder: eventIdSchema.optional(),
  events: z.array(runReportSchema).max(1_000),
  after,
});
export type EventBatch = z.infer<typeof eventBatchSchema>;

export const runFeedSchema = z.object({
  status: runStatusSchema,
  /** Of the newest event, logs included. */
  sequence: z.number(),
  /** Those after the `after` that was asked for, without logs. */
  events: z.array(recordedEventSchema),
  lease: leaseSchema.nullable(),
});
export type RunFeed = z.infer<typeof runFeedSchema>;

export const runLogSchema = z.object({
  chunks: z.array(z.object({ sequence: z.number(), step: z.string(), text: z.string() })),
});
export type RunLog = z.infer<typeof runLogSchema>;

/** All that the block of `next.block` printed. */
export const blockPasteSchema = z.strictObject({
  output: z.string().max(LONGEST_OUTPUT, 'this output is too long: take the checks one at a time'),
});
export const blockReceiptSchema = z.object({
  /** The ids of the checks whose output was missing or not whole. They are still to be run. */
  unread: z.array(z.string()),
});
export type BlockReceipt = z.infer<typeof blockReceiptSchema>;

export const journalUploadSchema = z.strictObject({
  text: z.string(),
  /** Further parts of the journal follow, so this one does not close the run. */
  more: z.boolean().default(false),
});
export type JournalUpload = z.infer<typeof journalUploadSchema>;
export const journalReceiptSchema = z.object({
  added: z.number(),
  /** The last line was cut off, and was left out. */
  torn: z.boolean(),
  status: runStatusSchema,
  /** Why the journal did not close the run. */
  stillOpen: z.array(unmetSchema),
});
export type JournalReceipt = z.infer<typeof journalReceiptSchema>;

export const runCloseSchema = z.strictObject({ holder: eventIdSchema.optional() });

export const runAbandonSchema = z.strictObject({
  reason: reasonSchema,
  /** Needed for each fact that the run leaves unknown. Others default to what it shows. */
  facts: z.array(statedFactSchema.strict()).default([]),
  /** Stands for every fact of a join or a removal. */
  moves: z.array(moveSchema.strict()).default([]),
  /** Needed where the run's `afterOwed` names a step: whether that has now been run. */
  ranAfter: z.boolean().optional(),
  /** A runner's. */
  holder: eventIdSchema.optional(),
});
export type RunAbandon = z.infer<typeof runAbandonSchema>;

export const runDraftSchema = z.strictObject({ kind: draftKindSchema });
export const RECORD_FORMATS = ['print', 'html', 'markdown'] as const;
export type RecordFormat = (typeof RECORD_FORMATS)[number];

export const runViewSchema = z.object({
  sequence: z.number(),
  startedAt: instantSchema,
  progress: runProgressSchema,
  events: z.array(recordedEventSchema),
  lease: leaseSchema.nullable(),
  operator: personSchema,
  /** Where commands are run on the controller, such as "the Kubespray checkout". */
  workingFolder: z.string(),
  /** What the current step takes. */
  next: z
    .object({
      /** In `progress.steps`. */
      index: z.number(),
      /** For an inventory step, the command that applies its patch. */
      command: z.string().nullable(),
      /** The checks that one paste covers, this one first, and the command that runs them all. */
      block: z.object({ steps: z.array(z.string()), command: z.string() }).nullable(),
      needsRecap: z.boolean(),
      takesConfirmation: z.boolean(),
      isPointOfNoReturn: z.boolean(),
      needsSecondPerson: z.boolean(),
      warnings: z.array(z.string()),
    })
    .nullable(),
  retry: retrySchema
    .extend({
      /** With the narrowing applied. */
      command: z.string().nullable(),
      /** Checks that show whether a membership change has already happened. */
      looks: z.array(z.object({ where: placeSchema, command: z.string(), expected: z.string() })),
    })
    .nullable(),
  deferrable: z.array(z.string()),
  /** The waves after which the run can still stop. `isDue`: it has reached the stop that was asked for. */
  stop: z.object({ from: z.number(), to: z.number(), isDue: z.boolean() }).nullable(),
  /** The `id` of the team's command that ends the wave in progress, and goes with abandoning too. */
  afterOwed: z.string().nullable(),
  /** `happened` is null where only a look at the cluster can tell. */
  moves: z.array(moveSchema.extend({ happened: z.boolean().nullable(), isPartial: z.boolean() })),
  facts: z.array(moveFactSchema),
  hostsByOutcome: z.array(z.object({ outcome: z.string(), hosts: z.array(z.string()) })),
  /** How the run left the cluster; null until it ends. */
  left: z
    .object({
      topology: topologySchema,
      cordoned: z.array(z.string()),
      stopped: z.array(z.string()),
      paused: z.boolean(),
    })
    .nullable(),
  /** Such as "18 joined, 2 deferred". */
  outcome: z.string(),
  time: z.object({
    minutesLeft: z.number(),
    windowEnd: z.string().nullable(),
    backOutBy: z.string().nullable(),
    pastNoReturn: z.boolean(),
  }),
  /** Where the plan expects etcd to be, not where it was seen. */
  quorum: z.object({ now: momentSchema, during: z.array(momentSchema) }).nullable(),
  deviations: z.array(z.object({ at: z.string(), by: z.string(), text: z.string() })),
  closeObstacles: z.array(unmetSchema),
  /** What can be drafted from the state in which the run ended. */
  drafts: z.array(draftKindSchema),
});
export type RunView = z.infer<typeof runViewSchema>;

export const runPageSchema = z.object({
  /** The server's clock. */
  now: instantSchema,
  /** Of the plan that runs or would run; null before the first submission. */
  digest: z.string().nullable(),
  revision: z.number(),
  mayRun: z.boolean(),
  /** What stops the caller from starting. Empty once there is a run. */
  obstacles: z.array(unmetSchema),
  /** What would still stop them if they broke the glass. */
  breakGlassObstacles: z.array(unmetSchema),
  run: runViewSchema.nullable(),
});
export type RunPage = z.infer<typeof runPageSchema>;
