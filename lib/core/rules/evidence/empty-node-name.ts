import { isNode, valueVar } from '../../inventory';
import { listed, type Cluster } from '../../model';
import { whereSet } from '../inventory/nodes';
import { atStep, eventsOf, hostsIn } from '../plan/trace-queries';
import type { PlanContext, Report } from '../rule';

const NAME = 'kube_override_hostname';

/** Jinja's `default()` keeps an empty value, so Kubespray looks for a Node with no name. */
export function hasEmptyNodeName(cluster: Cluster, host: string): boolean {
  const value = valueVar(cluster.view, host, NAME);
  return isNode(cluster, host) && (value === null || value === '');
}

function causeOf({ view }: Cluster, host: string): string {
  return whereSet(view, host, NAME) ? '' : ', because cloud_provider is aws';
}

function removals({ trace, live, repairs }: PlanContext): Report[] {
  return eventsOf(trace, 'removal').flatMap(({ step, run, targets }) => {
    const nodeOf = (host: string): string => live.nodes.byHost.get(host)?.name ?? host;
    const isDoneByHand = (host: string): boolean =>
      repairs.deletedNodes.has(nodeOf(host)) &&
      (repairs.drainedNodes.has(nodeOf(host)) || run.down.has(host));
    const hosts = targets.filter(
      (host) => hasEmptyNodeName(run.cluster, host) && !isDoneByHand(host),
    );
    const [host] = hosts;
    if (host === undefined) return [];
    const seen = hosts.length === 1 ? live.nodes.byHost.get(host)?.name : undefined;
    const says = `removes ${listed(hosts)}, where ${NAME} is empty${causeOf(run.cluster, host)}. remove-node.yml finds no Node of that name, so it skips the drain and leaves the Node behind.`;
    const fix = `Set ${NAME} on ${listed(hosts)} to ${seen ?? 'the name that kubectl get nodes shows'}, or drain and delete the Node with kubectl.`;
    const at = whereSet(run.cluster.view, host, NAME);
    return [atStep(step, says, { severity: 'block', fix, hosts, at })];
  });
}

function joins({ trace }: PlanContext): Report[] {
  const { cluster } = trace.end;
  const hosts = hostsIn(eventsOf(trace, 'joined')).filter((host) =>
    hasEmptyNodeName(cluster, host),
  );
  const [host] = hosts;
  if (host === undefined) return [];
  return [
    {
      severity: 'acknowledge',
      message: `${NAME} is empty on ${listed(hosts)}${causeOf(cluster, host)}. The machine or its cloud then names the Node, while labels and checks go by the inventory’s name, and taints fail.`,
      fix: `Set ${NAME} on each new host to the name that its Node is to have; on AWS, its private DNS name.`,
      hosts,
      at: whereSet(cluster.view, host, NAME),
    },
  ];
}

export function emptyNodeNames(context: PlanContext): Report[] {
  return [...removals(context), ...joins(context)];
}
