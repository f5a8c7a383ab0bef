import { ownAddresses } from '../../evidence';
import { isNode } from '../../inventory';
import { listed, type TraceEventOf } from '../../model';
import { atStep, eventsOf } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { emptyNodeNames, hasEmptyNodeName } from './empty-node-name';

function misnamedTarget(
  { live, cluster }: PlanContext,
  { step, run }: TraceEventOf<'removal'>,
  host: string,
): Report[] {
  if (!isNode(cluster, host) || hasEmptyNodeName(run.cluster, host)) return [];
  const sought = run.cluster.machine(host).nodeName;
  const node = live.nodes.byHost.get(host);
  const hasAddress = ownAddresses(cluster, host).length > 0;
  // Without addresses to compare, any Node that the inventory does not know may be this host.
  const suspects = node
    ? [node]
    : live.nodes.strangers.filter(({ addresses }) => !addresses || !hasAddress);
  if (suspects.length === 0 || suspects.some(({ name }) => name === sought)) return [];
  if (!node && !live.nodes.complete) return [];
  const names = suspects.map(({ name }) => name);
  const isOthers = live.nodes.items.some(({ name }) => name === sought);
  const outcome = isOthers
    ? `drain and delete ${sought}, which is another machine`
    : 'skip the drain and still wipe the machine';
  return [
    atStep(
      step,
      `removes ${host} as the Node ${sought}, but its Node ${node ? 'is' : 'may be'} named ${names.length > 3 ? listed(names) : names.join(' or ')}. Kubespray would ${outcome}.`,
      {
        severity: 'block',
        fix: node
          ? `Set \`kube_override_hostname\` to ${node.name} on ${host}.`
          : `Give \`kubectl get nodes -o wide\`, and set \`ip\` on ${host}, so that they can be matched by address.`,
        hosts: [host],
      },
    ),
  ];
}

export const nodeName: PlanRule = {
  id: 'node-name',
  title: 'Each Node goes by the name that Kubespray uses',
  severity: 'block',
  firesWhen:
    'The Node to remove goes by another name than the one that Kubespray looks for, or `kube_override_hostname` is empty on a host that leaves or joins.',
  why: '`remove-node.yml` looks for a Node named `kube_override_hostname`. If there is none, it silently skips the drain and the deletion, and still wipes the machine.',
  fix: 'Set `kube_override_hostname` on the host to the name of its Node.',
  upstream: ['playbooks/remove_node.yml', 'roles/remove-node/post-remove/tasks/main.yml'],
  checkPlan(context) {
    const { trace, live } = context;
    const removals = eventsOf(trace, 'removal');
    const misnamed = removals.flatMap((removal) =>
      removal.targets.flatMap((host) => misnamedTarget(context, removal, host)),
    );
    const reports = [...misnamed, ...emptyNodeNames(context)];
    const isSeen = ({ targets }: TraceEventOf<'removal'>): boolean =>
      live.nodes.complete || targets.every((host) => live.nodes.byHost.has(host));
    const canTell = removals.length > 0 && removals.every(isSeen);
    return reports.length > 0 || canTell ? reports : 'not-applicable';
  },
};
