import { counted, type NodeFact, type NodeTerms, type PodFact, type Resources } from '../../model';
import { quantityText } from '../quantity';
import { meetsSomeTerm, toleratesAll } from './selectors';

type SizedNode = NodeFact & Required<Pick<NodeFact, 'scheduling'>>;
export type Placement = { to: string } | { reason: string; isTied?: boolean };

export function isSized(node: NodeFact): node is SizedNode {
  return Object.keys(node.scheduling?.allocatable ?? {}).length > 0;
}

interface Target {
  node: SizedNode;
  free: Resources;
}

const needsOf = (pod: PodFact): [string, number][] =>
  Object.entries({ ...pod.requests, pods: 1 }).filter(([, amount]) => amount > 0);

function occupy({ free }: Target, pod: PodFact): void {
  for (const [name, amount] of needsOf(pod)) free[name] = (free[name] ?? 0) - amount;
}

function admits(
  { name, scheduling }: SizedNode,
  pod: PodFact,
  volumeTerms: readonly NodeTerms[],
): boolean {
  const { labels, taints } = scheduling;
  return (
    toleratesAll(pod.tolerations ?? [], taints) &&
    Object.entries(pod.nodeSelector ?? {}).every(([key, value]) => labels[key] === value) &&
    [...(pod.nodeTerms ? [pod.nodeTerms] : []), ...volumeTerms].every((terms) =>
      meetsSomeTerm(name, labels, terms),
    )
  );
}

function shortage(pod: PodFact, targets: readonly Target[]): string {
  const most = (name: string): number =>
    targets.reduce((max, { free }) => Math.max(max, free[name] ?? 0), 0);
  const [name, amount] = needsOf(pod).find(([resource, needed]) => most(resource) < needed) ?? [];
  const nodes = `${counted(targets.length, 'Node')} that it may run on`;
  if (name === undefined) return `none of the ${nodes} has room for all of its requests at once`;
  if (name === 'pods') return `the ${nodes} can hold no more pods`;
  return `it requests ${quantityText(name, amount!)}, and the most that is free on the ${nodes} is ${quantityText(name, most(name))}`;
}

/** The room on the Nodes that stay. Each pod goes to the first that admits it and has room. */
export class Room {
  private readonly targets: Target[];
  private readonly admitting = new Map<string, Target[]>();

  constructor(nodes: readonly SizedNode[], podsByNode: ReadonlyMap<string, readonly PodFact[]>) {
    this.targets = nodes.map((node) => {
      const target = { node, free: { pods: Infinity, ...node.scheduling.allocatable } };
      for (const pod of podsByNode.get(node.name) ?? []) occupy(target, pod);
      return target;
    });
  }

  place(pod: PodFact, volumeTerms: readonly NodeTerms[]): Placement {
    const targets = this.targetsFor(pod, volumeTerms);
    if (targets.length === 0) {
      const volumes = volumeTerms.length > 0 ? ', its volumes’ location' : '';
      return {
        reason: `no remaining Node suits its tolerations${volumes} and its node selector or affinity`,
        isTied: true,
      };
    }
    const needs = needsOf(pod);
    const target = targets.find(({ free }) =>
      needs.every(([name, amount]) => (free[name] ?? 0) >= amount),
    );
    if (!target) return { reason: shortage(pod, targets) };
    occupy(target, pod);
    return { to: target.node.name };
  }

  /** Pods with few Nodes to choose from go first, and then the large ones. */
  inPlacingOrder(pods: readonly PodFact[], termsOf: (pod: PodFact) => NodeTerms[]): PodFact[] {
    const choices = new Map(pods.map((pod) => [pod, this.targetsFor(pod, termsOf(pod)).length]));
    const larger = (a: PodFact, b: PodFact, name: string): number =>
      (b.requests[name] ?? 0) - (a.requests[name] ?? 0);
    return pods.toSorted(
      (a, b) => choices.get(a)! - choices.get(b)! || larger(a, b, 'cpu') || larger(a, b, 'memory'),
    );
  }

  private targetsFor(pod: PodFact, volumeTerms: readonly NodeTerms[]): Target[] {
    const key = JSON.stringify([pod.tolerations, pod.nodeSelector, pod.nodeTerms, volumeTerms]);
    if (!this.admitting.has(key)) {
      this.admitting.set(
        key,
        this.targets.filter(({ node }) => admits(node, pod, volumeTerms)),
      );
    }
    return this.admitting.get(key)!;
  }
}
