import * as z from 'zod';
import { driftSchema, etcdReportSchema } from '@/lib/core/model';
import { instantSchema, lineSchema, personSchema, problemSchema } from './common';

export const evidenceQuerySchema = z.object({
  /** The file's name, for messages and the log. */
  source: lineSchema('a source', 300).optional(),
  /** When the output was made; by default now. The collect script's own time wins. */
  at: z.iso.datetime({ offset: true }).optional(),
});
export type EvidenceQuery = z.infer<typeof evidenceQuerySchema>;

export const evidenceTextSchema = z.strictObject({ text: z.string() });

export const evidenceSummarySchema = z.object({
  read: z.array(
    z.object({
      kind: z.string(),
      label: z.string(),
      /** Null for a kind that is not a list. */
      count: z.number().nullable(),
      at: instantSchema,
      /** Newer output had already said as much, so this changed nothing. */
      outdated: z.boolean(),
    }),
  ),
  warnings: z.array(problemSchema),
});
export type EvidenceSummary = z.infer<typeof evidenceSummarySchema>;

export const evidenceEntrySchema = evidenceSummarySchema.extend({
  id: z.string(),
  source: z.string().nullable(),
  addedBy: personSchema,
  addedAt: instantSchema,
});
export type EvidenceEntry = z.infer<typeof evidenceEntrySchema>;

const ageSchema = z.object({
  /** Of the oldest output that it rests on. */
  at: instantSchema,
  /** That is older than the cluster's policy allows. */
  stale: z.boolean(),
});

export const clusterStatusSchema = z.object({
  state: etcdReportSchema.shape.state,
  headline: z.string(),
  /** Further failures that etcd survives; null where the evidence does not tell. */
  tolerated: z.number().nullable(),
  /** Null until something has been compared with the inventory. */
  drift: z.number().nullable(),
  /** When the first certificate expires; null until one has been seen. */
  certificatesExpireAt: instantSchema.nullable(),
  /** The age of `state` and `tolerated`. */
  healthSeen: ageSchema.nullable(),
  driftSeen: ageSchema.nullable(),
  /** Of the oldest output on which any of the above rests. */
  seenAt: instantSchema.nullable(),
  /** That output is older than the cluster's policy allows. */
  stale: z.boolean(),
});
export type ClusterStatus = z.infer<typeof clusterStatusSchema>;

export const addedEvidenceSchema = evidenceEntrySchema.extend({ status: clusterStatusSchema });
export type AddedEvidence = z.infer<typeof addedEvidenceSchema>;

export const memberEventKindSchema = z.enum([
  'listed',
  'joined',
  'unstarted',
  'learner',
  'healthy',
  'unhealthy',
  'gone',
]);
export type MemberEventKind = z.infer<typeof memberEventKindSchema>;

export const memberEventSchema = z.object({
  /** `listed`: it was in the first member list. `joined`: it was new in a later one. */
  kind: memberEventKindSchema,
  /** When it was seen, which may be long after it happened. */
  at: instantSchema,
  etcd: z.enum(['main', 'events']),
  memberId: z.string(),
  name: z.string(),
  peerUrl: z.string().nullable(),
  host: z.string().nullable(),
});
export type MemberEvent = z.infer<typeof memberEventSchema>;

/** Names a drift of the report, or its dead member. */
export const driftFixRequestSchema = z.strictObject({
  type: z.enum([...driftSchema.shape.type.options, 'dead-member', 'broken-member']),
  subject: z.string(),
  etcd: z.enum(['main', 'events']).default('main'),
  /** For the draft's window. */
  timeZone: z.string().max(100).default('UTC'),
});
export type DriftFixRequest = z.infer<typeof driftFixRequestSchema>;
