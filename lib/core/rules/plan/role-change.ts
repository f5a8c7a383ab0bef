import { isNode } from '../../inventory';
import { agree, listed } from '../../model';
import type { PlanContext, PlanRule, Report } from '../rule';
import { atStep, eventsOf, grouped, hostsIn } from './trace-queries';

const FIX = 'Remove it with remove-node.yml, reboot or reimage it, and join it in its new role.';

function madeMembers({ trace }: PlanContext): Report[] {
  return grouped(eventsOf(trace, 'node-made-member'), ({ step }) => step.id).map((events) => {
    const hosts = hostsIn(events);
    const says = `puts etcd on ${listed(hosts)} while ${agree(hosts, 'it is a Node', 'they are Nodes')} in service. Kubespray’s guide has such a host removed first.`;
    return atStep(events[0].step, says, { severity: 'acknowledge', fix: FIX, hosts });
  });
}

function demoted({ trace }: PlanContext): Report[] {
  const { cluster, holders, wiped } = trace.end;
  const hosts = holders['control-plane'].filter(
    (host) =>
      isNode(cluster, host) && !wiped.has(host) && !cluster.rolesOf(host).includes('control-plane'),
  );
  if (hosts.length === 0) return [];
  const message = `${listed(hosts)} ${agree(hosts, 'is', 'are')} taken out of kube_control_plane and kept as a Node. No playbook stops an API server, so it would run on, unmanaged.`;
  return [{ severity: 'block', message, fix: FIX, hosts }];
}

export const roleChange: PlanRule = {
  id: 'role-change',
  title: 'No host changes its role in place',
  severity: 'block',
  firesWhen:
    'A Node in service is listed as an etcd member, or a control plane is listed as a worker alone.',
  why: 'Kubespray only ever adds to a machine. Moving a host between groups takes nothing off it, and some of what the new role needs is set up only on a fresh one.',
  fix: 'Remove the host with `remove-node.yml`, and join it again in its new role.',
  upstream: ['docs/operations/nodes.md'],
  checkPlan(context) {
    if (context.trace.end.cluster === context.cluster) return 'not-applicable';
    return [...madeMembers(context), ...demoted(context)];
  },
};
