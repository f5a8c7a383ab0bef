import { isNode, TagFilter, type Part } from '../../inventory';
import type { Playbook, Role, Run, Trace } from '../../model';
import { eventsOf, hostsIn } from './trace-queries';

const INSTALLING: readonly Playbook[] = ['cluster', 'scale', 'upgrade', 'recover'];

/** Whether the run installs anything, and its `--tags` and `--skip-tags` leave these tasks in. */
export function runsPart({ playbook, invocation, cluster }: Run, part: Part): boolean {
  if (!INSTALLING.includes(playbook) || invocation.checkMode) return false;
  const tags = new TagFilter(invocation);
  if (part === 'controlPlane') return tags.runsTagged([cluster.release.behaviour.controlPlaneTag]);
  return tags.runs(part);
}

/** The hosts with a kubelet that the run installs on. `scale.yml` installs only on workers. */
export function nodesReached({ playbook, cluster, inLimit, down }: Run): string[] {
  const hosts = playbook === 'scale' ? cluster.roles.worker : cluster.hosts;
  return hosts.filter((host) => inLimit(host) && !down.has(host) && isNode(cluster, host));
}

/** The hosts that join in the run's step, in one role or in any. */
export function joinedBy(trace: Trace, run: Run, role?: Role): string[] {
  const joins = eventsOf(trace, 'joined').filter(({ step }) => step.id === run.step.id);
  return hostsIn(joins.filter((join) => role === undefined || join.role === role));
}

/** The nodes of the run that were in service before it. */
export function runningNodesReached(trace: Trace, run: Run): string[] {
  const joining = new Set(joinedBy(trace, run));
  return nodesReached(run).filter((host) => !joining.has(host));
}
