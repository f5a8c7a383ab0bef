// A host is in the cluster in several ways at once, and a run can stop between them.
import * as z from 'zod';
import { hostNameSchema } from './names';
import { ROLES } from './roles';

export const MEMBERSHIPS = ['member', 'eventsMember', 'node'] as const;
export const membershipSchema = z.enum(MEMBERSHIPS);
export type Membership = z.infer<typeof membershipSchema>;

export const MEMBERSHIP_LABEL: Record<Membership, string> = {
  member: 'etcd member',
  eventsMember: 'events etcd member',
  node: 'Node',
};

/** `down` is a Node that is NotReady, or a member that has never started. */
export const presenceSchema = z.enum(['up', 'down', 'absent']);
export type Presence = z.infer<typeof presenceSchema>;

export function presenceText(what: Membership, presence: Presence): string {
  if (presence === 'absent') return 'not listed';
  const words = what === 'node' ? ['Ready', 'NotReady'] : ['started', 'unstarted'];
  return words[presence === 'up' ? 0 : 1]!;
}

export const factSchema = z.object({
  host: z.string(),
  what: membershipSchema,
  is: presenceSchema,
});
export type Fact = z.infer<typeof factSchema>;

/** What is left out is as the inventory says. */
const hostStateSchema = z.strictObject({
  member: presenceSchema.optional(),
  eventsMember: presenceSchema.optional(),
  node: presenceSchema.optional(),
  /** A run cordoned it, and it is to take pods again if it stays. */
  cordoned: z.boolean().optional(),
});
export type HostState = z.infer<typeof hostStateSchema>;

const formerHostSchema = z.strictObject({
  host: hostNameSchema,
  roles: z.array(z.enum(ROLES)),
  address: z.string().nullable(),
  bindAddress: z.string().nullable(),
});
export type FormerHost = z.infer<typeof formerHostSchema>;

/** How an unfinished change left the cluster, where that differs from the inventory. */
export const clusterStateSchema = z.strictObject({
  hosts: z.record(hostNameSchema, hostStateSchema).default({}),
  /** Control planes and members that the other hosts may not list yet. */
  unannounced: z.array(hostNameSchema).default([]),
  /** Control planes and members that have left, and that the other hosts may still list. */
  former: z.array(formerHostSchema).default([]),
  /** Besides the first control plane, those to which joining hosts may still be sent. */
  joinEndpoints: z.array(hostNameSchema).default([]),
  /** Deployments were paused, and not resumed. */
  paused: z.boolean().default(false),
});
export type ClusterState = z.infer<typeof clusterStateSchema>;

export const AS_LISTED: ClusterState = clusterStateSchema.parse({});

export function stateOf({ hosts }: ClusterState, host: string): HostState {
  return Object.hasOwn(hosts, host) ? hosts[host]! : {};
}

/** Of the few hosts that have a state, those whose state passes the test. */
export function hostsWhose(
  { hosts }: ClusterState,
  test: (state: HostState) => unknown,
): Set<string> {
  return new Set(Object.keys(hosts).filter((host) => test(hosts[host]!)));
}

/** The host is listed, and is not wholly in the cluster. */
export function isPartial(state: HostState): boolean {
  return MEMBERSHIPS.some((what) => (state[what] ?? 'up') !== 'up');
}

/** The state in words, a sentence each. */
export function describeState(state: ClusterState): string[] {
  const hosts = Object.entries(state.hosts).map(([host, own]) => {
    const parts = MEMBERSHIPS.flatMap((what) =>
      own[what] ? `${MEMBERSHIP_LABEL[what]} ${presenceText(what, own[what])}` : [],
    );
    return `${host}: ${[...parts, ...(own.cordoned ? ['cordoned'] : [])].join(', ')}.`;
  });
  const about = (names: string[], says: string): string[] =>
    names.length > 0 ? [`${says} ${names.join(', ')}.`] : [];
  return [
    ...hosts,
    ...about(state.unannounced, 'Other hosts may not know of'),
    ...about(
      state.former.map(({ host }) => host),
      'Other hosts may still list',
    ),
    ...about(state.joinEndpoints, 'Joining hosts may be sent to'),
    ...(state.paused ? ['Deployments are paused.'] : []),
  ];
}
