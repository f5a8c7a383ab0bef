import * as z from 'zod';
import { findingSchema } from './finding';
import { quorumSchema } from './plan';

const quorumStateSchema = z.object({
  /** Null before the first step. */
  step: z.object({ id: z.string(), number: z.number() }).nullable(),
  label: z.string(),
  members: z.number(),
  up: z.number(),
  needed: z.number(),
  quorum: quorumSchema,
  pause: z.boolean(),
  tolerated: z.number(),
});
export type QuorumState = z.infer<typeof quorumStateSchema>;

const strings = z.array(z.string());

export const briefSchema = z.object({
  /** Null where the inventory has no etcd member. */
  quorum: z
    .object({ before: quorumStateSchema, worst: quorumStateSchema, after: quorumStateSchema })
    .nullable(),
  hosts: z.object({
    joining: strings,
    leaving: strings,
    /** They stay, and something is installed or restarted on them. */
    altered: strings,
    /** Tasks for other hosts run on them. */
    delegated: strings,
    /** A step only connects to them, to gather facts or to run kubectl or etcdctl. */
    visited: strings,
  }),
  unknown: strings,
  assumed: strings,
  seen: strings,
});
export type Brief = z.infer<typeof briefSchema>;

const stepDifferenceSchema = z.object({
  change: z.enum(['added', 'removed', 'moved', 'edited']),
  id: z.string(),
  /** Its place in the newer revision; for a removed step, in the older. */
  number: z.number(),
  title: z.string(),
  /** The step, with `-` and `+` before the lines that differ. Empty if it only moved. */
  patch: z.string(),
});
export type StepDifference = z.infer<typeof stepDifferenceSchema>;

export const planComparisonSchema = z.object({
  fields: z.array(z.object({ name: z.string(), before: z.string(), after: z.string() })),
  steps: z.array(stepDifferenceSchema),
  findings: z.object({ added: z.array(findingSchema), gone: z.array(findingSchema) }),
});
export type PlanComparison = z.infer<typeof planComparisonSchema>;
