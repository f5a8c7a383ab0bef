import { isNode } from '../../cluster';
import { ownAddresses } from '../../evidence/live/nodes';
import type { EventOf } from '../../model/trace';
import { listed } from '../../text/words';
import { atStep, eventsOf } from '../plan/trace-queries';
import type { PlanContext, PlanRule, Report } from '../rule';
import { hostsThat } from './needs';

function misnamedTarget(
  { live, cluster }: PlanContext,
  { step, run }: EventOf<'removal'>,
  host: string,
): Report[] {
  if (!isNode(cluster, host)) return [];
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

function takenNames({ live, trace }: PlanContext): Report[] {
  const strangers = new Set(live.nodes.strangers.map(({ name }) => name));
  return [...hostsThat(trace, 'joined', 'node')].flatMap((host): Report[] => {
    const { nodeName } = trace.end.cluster.machine(host);
    if (!strangers.has(nodeName)) return [];
    const message = `${host} would join as ${nodeName}, and the cluster already has a Node of that name.`;
    const fix = `If that is this machine, it has joined already: import the inventory that lists it. If it is an old one, run \`kubectl delete node ${nodeName}\` first.`;
    return [{ severity: 'block', message, fix, hosts: [host] }];
  });
}

export const nodeName: PlanRule = {
  id: 'node-name',
  title: 'Each Node goes by the name that Kubespray uses',
  severity: 'block',
  firesWhen:
    'The Node to remove goes by another name, or a joining host’s name is that of a live Node.',
  why: '`remove-node.yml` looks for a Node named `kube_override_hostname`. If there is none, it silently skips the drain and the deletion, and still wipes the machine.',
  fix: 'Set `kube_override_hostname` on the host to the name of its Node.',
  upstream: ['playbooks/remove_node.yml', 'roles/remove-node/post-remove/tasks/main.yml'],
  checkPlan(context) {
    const { trace, live } = context;
    const removals = eventsOf(trace, 'removal');
    const reports = [
      ...removals.flatMap((removal) =>
        removal.targets.flatMap((host) => misnamedTarget(context, removal, host)),
      ),
      ...(live.nodes.strangers.length > 0 ? takenNames(context) : []),
    ];
    const hasSubject = removals.length + hostsThat(trace, 'joined', 'node').size > 0;
    return reports.length > 0 || (hasSubject && live.nodes.complete) ? reports : 'not-applicable';
  },
};
