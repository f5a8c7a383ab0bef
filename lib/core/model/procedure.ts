import * as z from 'zod';
import type { Change } from './change';
import type { Plan } from './plan';
import type { PlanRequest } from './request';

/** Pasted shell text, or the text of the hosts file from that point on. */
export const procedurePartSchema = z.union([
  z.strictObject({ shell: z.string().max(200_000) }),
  z.strictObject({ hosts: z.string() }),
]);
export type ProcedurePart = z.infer<typeof procedurePartSchema>;

export interface ProcedureRequest extends Omit<PlanRequest, 'change' | 'stepInventories'> {
  parts: ProcedurePart[];
  title?: string;
  unreachable?: string[];
}

/** The lines of one part that became one step. Parts count from 0 and lines from 1. */
export interface ProcedureMark {
  part: number;
  firstLine: number;
  lastLine: number;
  /** The `id` of the step in the plan. */
  step: string;
  /** The `id` of each finding against that step. */
  findings: string[];
  /** The lines may be a command or not. The step holds them as a comment, and runs nothing. */
  isQuestion?: boolean;
}

export const passedOverSchema = z.object({
  part: z.number(),
  line: z.number(),
  /**
   * A `note` or `output` is kept in a step's `why`, unless it is `too-long` for it. A `shell` line
   * says where the next steps run. `markup` is a fence or an empty prompt.
   */
  as: z.enum(['note', 'output', 'too-long', 'shell', 'markup']),
});
export type PassedOver = z.infer<typeof passedOverSchema>;

/** The changes hold what the author typed, secrets included; the plans are masked. */
export interface ProcedureResult {
  change: Change;
  plan: Plan;
  marks: ProcedureMark[];
  /** Every line that is neither blank nor in a step. */
  passedOver: PassedOver[];
  /** Our own plan for the same end state. Absent where no host joins or leaves. */
  suggestion?: { change: Change; plan: Plan };
  noSuggestionBecause?: string;
}
