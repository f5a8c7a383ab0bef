import * as z from 'zod';

/** Pods, budgets and claims are named `namespace/name`. */
export const nodeForecastSchema = z.object({
  host: z.string(),
  node: z.string(),
  /** False where the host is down or leaves without a drain; no budget holds it up then. */
  drained: z.boolean(),
  /** The host keeps its disk and comes back, so pods that are tied to it just wait. */
  returns: z.boolean().optional(),
  /** The others that are out at the same time and come back, in words: a wave may hold thousands. */
  outWith: z.string().optional(),
  /** `to` is one Node with room, not the scheduler's choice; null where room cannot be judged. */
  moves: z.array(z.object({ pod: z.string(), to: z.string().nullable() })),
  /** How many DaemonSet and static pods end with the node. */
  staying: z.number(),
  stalls: z.array(z.object({ budget: z.string(), pods: z.array(z.string()), reason: z.string() })),
  /** Pods that are Terminating past their time. The drain waits for them. */
  stuck: z.array(z.string()).optional(),
  losses: z.array(
    z.object({
      type: z.enum(['bare-pod', 'local-volume', 'host-path', 'empty-dir']),
      /** The pod, or for a local volume its claim or its own name. */
      name: z.string(),
      detail: z.string(),
    }),
  ),
  unplaced: z.array(
    z.object({
      pod: z.string(),
      reason: z.string(),
      /** Its volume is lost with the node, so more room would not help it. */
      pinned: z.boolean().optional(),
    }),
  ),
  /** Volumes that must detach before the Node is deleted. */
  attached: z.array(z.string()),
});
export type NodeForecast = z.infer<typeof nodeForecastSchema>;

export const drainForecastSchema = z.object({
  nodes: z.array(nodeForecastSchema),
  /** The kinds of evidence that were missing or partial, so that an empty list proves nothing. */
  unseen: z.array(z.string()),
  notModelled: z.array(z.string()),
});
export type DrainForecast = z.infer<typeof drainForecastSchema>;
