import { z } from 'zod';

export const changeStatusSchema = z.enum([
  'draft',
  'in-review',
  'changes-requested',
  'approved',
  'done',
  'cancelled',
]);
export type ChangeStatus = z.infer<typeof changeStatusSchema>;

/** A condition of a gate that does not hold, with the way forward. */
export const unmetSchema = z.object({ code: z.string(), cause: z.string() });
export type Unmet = z.infer<typeof unmetSchema>;
