import * as z from 'zod';
import { instantSchema, personSchema } from './common';

export const standingAcknowledgementSchema = z.object({
  id: z.string(),
  /** The `id` of the finding that it answers, on any plan. */
  finding: z.string(),
  rule: z.string(),
  message: z.string(),
  /** It lapses when one of these changes. */
  files: z.array(z.string()),
  reason: z.string(),
  by: personSchema,
  at: instantSchema,
});
export type StandingAcknowledgement = z.infer<typeof standingAcknowledgementSchema>;
