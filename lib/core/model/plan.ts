import { z } from 'zod';
import { boardNotesSchema, windowSchema } from './change';
import { evidenceUseSchema } from './evidence';
import { expectationSchema } from './expectation';
import { findingSchema, ruleOutcomeSchema, verdictSchema } from './finding';
import { drainForecastSchema } from './forecast';
import { ROLES } from './roles';

/** Every host is named; long numbered runs are folded into Ansible ranges such as `w[001:900]`. */
export const hostListSchema = z.object({ count: z.number(), names: z.array(z.string()) });
export type HostList = z.infer<typeof hostListSchema>;

export const placeSchema = z.discriminatedUnion('on', [
  /** The Ansible controller, in the root of the Kubespray checkout. */
  z.object({ on: z.literal('controller') }),
  /** As root on each of these hosts, one after another. */
  z.object({ on: z.literal('hosts'), hosts: z.array(z.string()) }),
  z.object({ on: z.literal('person') }),
]);
export type Place = z.infer<typeof placeSchema>;

export const phaseSchema = z.enum(['pre-check', 'change', 'post-check']);
export type Phase = z.infer<typeof phaseSchema>;

/** What the simulator worked out from the step's command. Steps never declare this. */
export const effectsSchema = z.object({
  touches: hostListSchema,
  /** Hosts outside `touches` on which tasks run by delegation. */
  delegates: z.array(z.string()),
  restarts: z.array(z.string()),
  plays: z.array(z.object({ name: z.string(), pattern: z.string(), hosts: hostListSchema })),
});
export type Effects = z.infer<typeof effectsSchema>;

const hostsByRoleSchema = z.partialRecord(z.enum(ROLES), z.array(z.string()));
export type HostsByRole = z.infer<typeof hostsByRoleSchema>;

const stepBase = {
  /** Unique in the plan, and stable while the operations that caused the step stay. */
  id: z.string(),
  title: z.string(),
  origin: z.enum(['planner', 'author']),
  phase: phaseSchema,
  where: placeSchema,
  why: z.string(),
  expected: z.string(),
  onFailure: z.string(),
  backout: z.string(),
  /** An estimate, not a measurement. */
  estimatedMinutes: z.number(),
  /** Stop before this step until these go/no-go criteria are met. */
  hold: z.string().optional(),
  optional: z.boolean().optional(),
  effects: effectsSchema.optional(),
  /** Who takes on or gives up a role in this step, as simulated. */
  joins: hostsByRoleSchema.optional(),
  leaves: hostsByRoleSchema.optional(),
};

export const stepSchema = z.discriminatedUnion('kind', [
  z.object({
    ...stepBase,
    kind: z.literal('inventory'),
    /** A unified diff, relative to the folder of the hosts file. */
    patch: z.string(),
    /** `patch` hides secrets or stands for another encoding, so it does not apply as it is. */
    masked: z.boolean(),
    groups: z.record(z.string(), z.array(z.string())),
    /** Of the whole inventory after this step. */
    checksum: z.string(),
  }),
  z.object({
    ...stepBase,
    kind: z.literal('playbook'),
    argv: z.array(z.string()),
    /** `argv`, quoted for a POSIX shell. */
    command: z.string(),
  }),
  z.object({ ...stepBase, kind: z.literal('command'), command: z.string() }),
  z.object({
    ...stepBase,
    kind: z.literal('check'),
    command: z.string(),
    expectation: expectationSchema,
  }),
  z.object({ ...stepBase, kind: z.literal('manual') }),
]);
export type Step = z.infer<typeof stepSchema>;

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
  /** What changes, a sentence each. */
  summary: z.array(z.string()),
  /** Why the planner chose this order and these commands. */
  decisions: z.array(z.string()),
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
  topology: z.object({ before: topologySchema, after: topologySchema }),
  findings: z.array(findingSchema),
  rules: z.array(ruleOutcomeSchema),
  steps: z.array(stepSchema),
  timeline: z.array(momentSchema),
  /** The `id` of the first step that cannot be undone; after it, the way back is a fresh join. */
  pointOfNoReturn: z.string().nullable(),
});
export type Plan = z.infer<typeof planSchema>;
