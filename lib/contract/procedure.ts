import * as z from 'zod';
import { passedOverSchema, planSchema, procedurePartSchema } from '@/lib/core/model';
import { drawnPlanSchema } from './changes';

export const procedureSchema = z.strictObject({
  parts: z.array(procedurePartSchema).max(200),
  /** Hosts that the author states are down. */
  unreachable: z.array(z.string()).default([]),
});
export type Procedure = z.infer<typeof procedureSchema>;

export const procedureCheckSchema = drawnPlanSchema.extend({
  /** The lines that became each step. Parts count from 0 and lines from 1. */
  marks: z.array(
    z.object({
      part: z.number(),
      firstLine: z.number(),
      lastLine: z.number(),
      step: z.string(),
      findings: z.array(z.string()),
      /** The lines may be a command or not, so the step runs nothing. */
      isQuestion: z.boolean().optional(),
    }),
  ),
  /** Every line that is neither blank nor in a step. */
  passedOver: z.array(passedOverSchema),
  /** The generated plan for the same end state. */
  suggestion: planSchema.nullable(),
  noSuggestionBecause: z.string().nullable(),
});
export type ProcedureCheck = z.infer<typeof procedureCheckSchema>;

export const procedureChangeSchema = procedureSchema.extend({
  from: z.enum(['procedure', 'suggestion']),
});
export type ProcedureChange = z.infer<typeof procedureChangeSchema>;
