import * as z from 'zod';
import { boardNotesSchema, windowSchema } from './change';
import { evidenceUseSchema } from './evidence';
import { findingSchema, ruleOutcomeSchema, verdictSchema } from './finding';
import { drainForecastSchema } from './forecast';
import { clusterStateSchema } from './host-state';
import { nodeJobSchema } from './node-job';
import { controllerSchema, profileSchema } from './profile';
import { ROLES } from './roles';
import { stepSchema } from './step';

export type { Effects, HostList, HostsByRole, Phase, Place, Step } from './step';

export const quorumSchema = z.enum(['holds', 'unknown', 'lost']);
export type Quorum = z.infer<typeof quorumSchema>;

/** The cluster at one moment, before the first step or inside one. */
export const momentSchema = z.object({
  /** The step's `id`; null before the first step. */
  step: z.string().nullable(),
  label: z.string(),
  voters: z.array(z.string()),
  up: z.array(z.string()),
  quorum: quorumSchema,
  /** Quorum is lost only until a restart or a join finishes. */
  pause: z.boolean(),
  tolerated: z.number(),
  apiServers: z.array(z.string()),
});
export type Moment = z.infer<typeof momentSchema>;

/** Each role's hosts in inventory order. */
export const topologySchema = z.record(z.enum(ROLES), z.array(z.string()));
export type Topology = z.infer<typeof topologySchema>;

export const movingMachineSchema = z.object({
  host: z.string(),
  move: z.enum(['joins', 'leaves']),
  roles: z.array(z.enum(ROLES)),
  /** Null where only the host's own facts would tell. */
  address: z.string().nullable(),
  sshHost: z.string(),
  /** Its rack or zone, where the inventory gives one. */
  location: z.string().optional(),
});
export type MovingMachine = z.infer<typeof movingMachineSchema>;

export const planSchema = z.object({
  formatVersion: z.literal(1),
  /** SHA-256 of the canonical bytes of every other field. */
  digest: z.string(),
  title: z.string(),
  description: z.string().optional(),
  window: windowSchema.optional(),
  board: boardNotesSchema.optional(),
  verdict: verdictSchema,
  kubespray: z.object({
    tag: z.string(),
    /** The known tag whose facts stand in for an unknown one. */
    treatedAs: z.string().optional(),
    /** The cluster's own tag, where an upgrade runs under a newer one. */
    from: z.object({ tag: z.string(), treatedAs: z.string().optional() }).optional(),
    ansibleCore: z.object({ from: z.string(), below: z.string() }),
  }),
  inventory: z.object({
    /** As written after `-i`. */
    path: z.string(),
    checksum: z.string(),
    finalChecksum: z.string(),
    /** What plain `ansible` needs to reach the hosts as Kubespray does. */
    ansibleOptions: z.array(z.string()).optional(),
  }),
  profile: profileSchema.optional(),
  /** Present where a profile or `ansible.cfg` shapes the commands. */
  controller: controllerSchema.optional(),
  /** What changes, a sentence each. */
  summary: z.array(z.string()),
  /** Why the planner chose this order and these commands. */
  decisions: z.array(z.string()),
  /** Whether this sequence has run on real nodes. Absent where no step changes the cluster. */
  labRun: z.string().optional(),
  /** What the plan takes for granted without having seen it. */
  assumptions: z.array(z.string()),
  /** Absent where the plan was made without evidence. */
  evidence: z.array(evidenceUseSchema).optional(),
  /** Present where a Node leaves and pods or volumes have been seen. */
  drainForecast: drainForecastSchema.optional(),
  hosts: z.object({
    joining: z.array(z.string()),
    leaving: z.array(z.string()),
    down: z.array(z.string()),
    /** Each host that joins or leaves. A rebuilt host is here twice. */
    machines: z.array(movingMachineSchema).optional(),
  }),
  /** Present where the plan starts from an unfinished change. */
  state: clusterStateSchema.optional(),
  topology: z.object({ before: topologySchema, after: topologySchema }),
  findings: z.array(findingSchema),
  rules: z.array(ruleOutcomeSchema),
  steps: z.array(stepSchema),
  /** Present where a step calls node.sh. */
  nodeJobs: z.array(nodeJobSchema).optional(),
  timeline: z.array(momentSchema),
  /** The `id` of the first step that cannot be undone; after it, the way back is a fresh join. */
  pointOfNoReturn: z.string().nullable(),
});
export type Plan = z.infer<typeof planSchema>;
