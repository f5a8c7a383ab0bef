import { append } from '../../inventory';
import type { NodeFact } from '../../model';
import type { Live } from './index';

/** The API server's own word, else the control planes' kubelets, else any kubelet. */
export function runningVersion({ version, nodes }: Live): string | undefined {
  const controlPlanes = nodes.items.filter(({ controlPlane }) => controlPlane);
  const witnesses = controlPlanes.length > 0 ? controlPlanes : nodes.items;
  const isOutdated =
    version &&
    controlPlanes.some((node) => Date.parse(nodes.timeOf(node)) > Date.parse(version.at) + 60_000);
  if (version && !isOutdated) return version.server;
  const byVersion = new Map<string, NodeFact[]>();
  for (const node of witnesses) append(byVersion, node.version, node);
  return [...byVersion].sort(([, a], [, b]) => b.length - a.length)[0]?.[0];
}
