import * as z from 'zod';
import { idSchema } from './common';

const momentSchema = z.union([z.iso.date(), z.iso.datetime({ offset: true })], {
  error: 'this is neither a day such as 2027-03-06 nor a time such as 2027-03-06T22:00:00Z',
});

export const auditFilterSchema = z.object({
  actor: idSchema.optional(),
  /** A whole action, such as `change.approved`, or the part before its dot. */
  action: z
    .string()
    .regex(/^[a-z-]+(\.[a-z.-]+)?$/, 'an action looks like change or change.approved')
    .optional(),
  cluster: idSchema.optional(),
  change: idSchema.optional(),
  /** Both ends count. A day is a day in UTC. */
  from: momentSchema.optional(),
  to: momentSchema.optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export const EXPORT_FORMATS = ['json', 'csv'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const verificationQuerySchema = z.object({
  /** The head of an earlier verification, which has to be in the chain still. */
  head: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\da-f]{64}$/, 'a head is 64 hexadecimal digits')
    .optional(),
});

export const verificationSchema = z.object({
  valid: z.boolean(),
  /** How many events were found intact, from the first on. */
  events: z.number(),
  /** The hash of the last of them. */
  head: z.string().nullable(),
  fault: z.string().nullable(),
});
export type Verification = z.infer<typeof verificationSchema>;
