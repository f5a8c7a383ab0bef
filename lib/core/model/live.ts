import * as z from 'zod';
import { changeSchema } from './change';
import { evidenceUseSchema, nodeStateSchema } from './evidence';
import { ROLES } from './roles';

// The running cluster as the evidence shows it, beside the inventory. Each `…At` is an instant.

export const memberReportSchema = z.object({
  /** Hex. Null until it has been observed. */
  id: z.string().nullable(),
  name: z.string().nullable(),
  /** The name is the inventory's, because no member list was seen. From etcd 3.5 that needs quorum. */
  nameGuessed: z.boolean().optional(),
  peerUrl: z.string().nullable(),
  /** Null for a member that matches no host of the inventory. */
  host: z.string().nullable(),
  health: z.enum(['healthy', 'unhealthy', 'unknown']),
  /** What etcdctl said, or why the health is not known. */
  healthNote: z.string().nullable(),
  started: z.boolean().nullable(),
  learner: z.boolean().nullable(),
  leader: z.boolean().nullable(),
  /** It answers `endpoint status`, which a live member does even without quorum. */
  answers: z.boolean(),
  version: z.string().nullable(),
  dbBytes: z.number().nullable(),
  listedAt: z.string().nullable(),
  healthAt: z.string().nullable(),
  statusAt: z.string().nullable(),
});
export type EtcdMemberReport = z.infer<typeof memberReportSchema>;

export const etcdReportSchema = z.object({
  clusterId: z.string().nullable(),
  /** The live members once they have been listed; until then the inventory's. */
  members: z.array(memberReportSchema),
  listedAt: z.string().nullable(),
  quorum: z.number(),
  /** If every member is healthy. */
  tolerated: z.number(),
  /** As the members were last seen. Null where that does not tell. */
  toleratedNow: z.number().nullable(),
  /** Voters that were seen healthy. */
  healthy: z.number(),
  /** `degraded` still tolerates a failure; at `at-risk` a member is down and the next is an outage. */
  state: z.enum(['healthy', 'degraded', 'at-risk', 'alarm', 'lost', 'unknown']),
  headline: z.string(),
  /** Some of what `state` rests on is too old to rely on. */
  stale: z.boolean(),
  /** Null until they have been asked for. */
  alarms: z.array(z.object({ alarm: z.string(), member: z.string().nullable() })).nullable(),
  alarmsAt: z.string().nullable(),
});
export type EtcdReport = z.infer<typeof etcdReportSchema>;

export const nodeReportSchema = z.object({
  name: z.string(),
  /** Null for a Node that matches no host of the inventory. */
  host: z.string().nullable(),
  state: nodeStateSchema,
  cordoned: z.boolean(),
  controlPlane: z.boolean(),
  version: z.string(),
  addresses: z.array(z.string()),
  at: z.string(),
});
export type NodeReport = z.infer<typeof nodeReportSchema>;

/** One machine. `missing` was looked for in a full listing; `unseen` was not. */
export const machineRowSchema = z.object({
  /** Null where only the cluster knows of the machine. */
  host: z.string().nullable(),
  roles: z.array(z.enum(ROLES)),
  address: z.string().nullable(),
  node: z.union([nodeReportSchema, z.enum(['missing', 'unseen', 'not-expected'])]),
  member: z.union([memberReportSchema, z.enum(['missing', 'unseen', 'not-expected'])]),
});
export type MachineRow = z.infer<typeof machineRowSchema>;

export const driftSchema = z.object({
  type: z.enum([
    'forgotten-member',
    'unjoined-member',
    'unstarted-member',
    'learner',
    'etcd-servers',
    'join-endpoint',
    'certificate-name',
    'forgotten-node',
    'unjoined-node',
    'node-name',
    'node-address',
  ]),
  /** Which etcd cluster, for a drift of members. */
  etcd: z.enum(['main', 'events']).optional(),
  /** The host, or else the member's address, the Node's name or the ConfigMap's. */
  subject: z.string(),
  message: z.string(),
  fix: z.string(),
  /** Opens a plan that fixes it. */
  change: changeSchema.optional(),
  at: z.string(),
});
export type Drift = z.infer<typeof driftSchema>;

/** The first three questions when a member is dead. */
export const incidentSchema = z.object({
  dead: z.array(z.string()),
  hasQuorum: z.boolean().nullable(),
  quorum: z.string(),
  doNot: z.array(z.string()),
  next: z.object({ why: z.string(), on: z.string(), command: z.string() }),
  /** What follows, in order. */
  afterwards: z.array(z.string()),
  /** Makes only the member anew, where its machine may be sound. It is the first thing to try. */
  repair: changeSchema.optional(),
  /**
   * Rebuilds the dead host under its own name and address, or removes a member that has no host.
   * With quorum lost, it recovers first.
   */
  change: changeSchema.optional(),
});
export type Incident = z.infer<typeof incidentSchema>;

export const liveReportSchema = z.object({
  evidence: z.array(evidenceUseSchema),
  /** The inventory's hosts in its order, then what only the cluster knows of. */
  machines: z.array(machineRowSchema),
  eventsEtcd: etcdReportSchema.nullable(),
  versions: z.object({
    inventory: z.string().nullable(),
    apiServer: z.string().nullable(),
    kubelets: z.array(z.object({ version: z.string(), nodes: z.number() })),
  }),
  /** When the first of the certificates that were seen expires. */
  certificatesExpireAt: z.string().nullable(),
  drift: z.array(driftSchema),
  incident: incidentSchema.nullable(),
});
export type LiveReport = z.infer<typeof liveReportSchema>;
