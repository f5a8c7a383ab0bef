import {
  ROLE_GROUP,
  ROLES,
  type Moment,
  type Plan,
  type Role,
  type Step,
  type Topology,
} from '@/lib/core/model';

export interface ClusterAtStep {
  /** Those that join or leave in this step are still, or already, here. */
  topology: Topology;
  joining: string[];
  leaving: string[];
  down: string[];
  /** Indexes into the timeline: the step's own moments, or else the last one before it. */
  moments: number[];
}

const hostsIn = (moves: Step['joins']): string[] => [...new Set(Object.values(moves ?? {}).flat())];

function momentsAt({ steps, timeline }: Plan, index: number): number[] {
  const places = new Map(steps.map(({ id }, place) => [id, place]));
  const placeOf = ({ step }: Moment): number => places.get(step ?? '') ?? -1;
  const own = timeline.flatMap((moment, at) => (placeOf(moment) === index ? [at] : []));
  return own.length > 0 ? own : [timeline.findLastIndex((moment) => placeOf(moment) < index)];
}

function hostsOfRole(role: Role, start: string[], soFar: Step[]): string[] {
  const hosts = new Set(start);
  for (const step of soFar) {
    if (step !== soFar.at(-1)) for (const host of step.leaves?.[role] ?? []) hosts.delete(host);
    for (const host of step.joins?.[role] ?? []) hosts.add(host);
  }
  // Which host is first follows the inventory as edited so far.
  const listed = soFar.findLast((step) => step.kind === 'inventory')?.groups[ROLE_GROUP[role]];
  return [...new Set([...(listed ?? []).filter((host) => hosts.has(host)), ...hosts])];
}

/** Reads from the plan how the cluster stands during a step. Index -1 is before the first. */
export function clusterAt(plan: Plan, index: number): ClusterAtStep {
  const soFar = plan.steps.slice(0, index + 1);
  const roles = ROLES.map((role) => [role, hostsOfRole(role, plan.topology.before[role], soFar)]);
  const rebuilt = new Set(soFar.flatMap(({ joins }) => hostsIn(joins)));
  return {
    topology: Object.fromEntries(roles) as Topology,
    joining: hostsIn(soFar.at(-1)?.joins),
    leaving: hostsIn(soFar.at(-1)?.leaves),
    down: plan.hosts.down.filter((host) => !rebuilt.has(host)),
    moments: momentsAt(plan, index),
  };
}
