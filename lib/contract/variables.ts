import * as z from 'zod';
import { LAYERS } from '@/lib/core/model';

const sourceSchema = z.object({
  layer: z.enum(LAYERS),
  file: z.string().nullable(),
  line: z.number().nullable(),
  group: z.string().optional(),
});
const assignmentSchema = sourceSchema.extend({ value: z.unknown() });
export type Assignment = z.infer<typeof assignmentSchema>;

/** Secrets are masked. */
export const variableSchema = z.object({
  name: z.string(),
  state: z.enum(['known', 'unknown', 'undefined']),
  value: z.unknown(),
  source: sourceSchema.nullable(),
  /** What the source says, untemplated. */
  raw: z.unknown(),
  /** Strongest first. */
  overridden: z.array(assignmentSchema),
  /** Why it is unknown. */
  reason: z.string().optional(),
  ansibleInventory: z.object({ explanation: z.string() }).optional(),
});
export type Variable = z.infer<typeof variableSchema>;

export const variableQuerySchema = z.object({
  host: z.string(),
  /** One variable, also among Kubespray's defaults. Without it, those that the inventory sets. */
  name: z.string().optional(),
  /** What follows `-e`. It applies to the variable in `name`. */
  extra: z.string().optional(),
});
export type VariableQuery = z.infer<typeof variableQuerySchema>;
