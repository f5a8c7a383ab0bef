import * as z from 'zod';
import { DEFAULT_MAX_EVIDENCE_AGE_MINUTES } from './evidence';

export const changeStatusSchema = z.enum([
  'draft',
  'in-review',
  'changes-requested',
  'approved',
  'running',
  'done',
  'abandoned',
  'cancelled',
]);
export type ChangeStatus = z.infer<typeof changeStatusSchema>;

/** A condition of a gate that does not hold, with the way forward. */
/**
 * The inventory in force, for a plan: the one that it was made from, that one with other comments or
 * spacing, or one that holds the plan's own edit already. The last two put it out of date.
 */
export const inventoryStateSchema = z.enum([
  'planned',
  'reworded',
  'edited',
  'other-profile',
  'other',
]);
export type InventoryState = z.infer<typeof inventoryStateSchema>;

export const unmetSchema = z.object({ code: z.string(), cause: z.string() });
export type Unmet = z.infer<typeof unmetSchema>;

const MINUTES_IN_30_DAYS = 43_200;

/** What a cluster asks of its changes. */
export const policySchema = z.object({
  approvers: z.number().int().min(1).max(2),
  /** For a change to the control plane or etcd. Never fewer than `approvers`. */
  controlPlaneApprovers: z.number().int().min(1).max(4),
  /** Whoever wrote a change may count as one of its approvers. */
  selfApproval: z.boolean(),
  maxEvidenceAgeMinutes: z.number().int().min(1).max(MINUTES_IN_30_DAYS),
  /** A start needs evidence even where the reviewers accepted its absence. */
  requireEvidence: z.boolean(),
  secondPersonAtPointOfNoReturn: z.boolean(),
  /** The least role that may break glass; null where nobody may. */
  breakGlassRole: z.enum(['author', 'reviewer', 'admin']).nullable(),
});
export type Policy = z.infer<typeof policySchema>;

export const DEFAULT_POLICY: Policy = {
  approvers: 1,
  controlPlaneApprovers: 1,
  selfApproval: false,
  maxEvidenceAgeMinutes: DEFAULT_MAX_EVIDENCE_AGE_MINUTES,
  requireEvidence: false,
  secondPersonAtPointOfNoReturn: false,
  breakGlassRole: 'admin',
};

export const windowFitSchema = z.object({
  estimateMinutes: z.number(),
  /** To undo every changing step before the point of no return. */
  backoutMinutes: z.number(),
  /** Null where no window is booked. */
  window: z
    .object({
      /** As it passes, so a night when the clocks change is an hour longer or shorter. */
      minutes: z.number(),
      /** The estimate and the backout both fit. */
      fits: z.boolean(),
      latestStart: z.iso.datetime(),
      latestBackoutStart: z.iso.datetime(),
    })
    .nullable(),
});
export type WindowFit = z.infer<typeof windowFitSchema>;
