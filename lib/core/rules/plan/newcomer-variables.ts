import { isSetByUser, isUndefinedVar, variablesSetIn } from '../../inventory';
import { agree, listed, type Cluster, type Run, type Trace } from '../../model';
import { whereSet } from '../inventory/nodes';
import type { PlanContext, PlanRule, Report } from '../rule';
import { joinedBy, runsPart } from './run-parts';
import { atStep, eventsOf, fileOf, grouped, hostsIn } from './trace-queries';

/** Set by rack or by host, and needed for a node's routes. Kubespray joins a host without them. */
const ROUTING = [
  ...['local_as', 'peers', 'calico_group_id', 'calico_rr_id', 'kube_router_annotations_node'],
  ...['kube_vip_interface', 'ip6'],
];

/** Where another host gets the variable, as advice for one that lacks it. */
function howToSet({ view }: Cluster, model: string | undefined, name: string): string {
  const group = model && view.assignments(model, name).at(-1)?.source.group;
  return group
    ? `List it in a group that sets ${name}, such as ${group}, or set ${name} in its vars.`
    : `Set ${name} in its vars.`;
}

function reflectorReports(run: Run): Report[] {
  const { cluster, step } = run;
  if (run.playbook === 'scale' || !runsPart(run, 'reflector')) return [];
  const reflectors = cluster.roles['calico-rr'];
  const lacksId = (host: string): boolean => isUndefinedVar(cluster.view, host, 'cluster_id');
  const hosts = reflectors.filter((host) => run.inLimit(host) && lacksId(host));
  if (hosts.length === 0) return [];
  const model = [...reflectors, ...cluster.roles['control-plane']].find((host) => !lacksId(host));
  const says = `runs ${fileOf(run)} on the route ${agree(hosts, 'reflector', 'reflectors')} ${listed(hosts)}, where cluster_id is not set. It has no default, so the run would fail.`;
  const fix = howToSet(cluster, model, 'cluster_id');
  return [atStep(step, says, { severity: 'block', fix, hosts })];
}

function routingReports({ cluster: start, trace, intent }: PlanContext): Report[] {
  const { cluster } = trace.end;
  // `replacement-variables` compares a replacement with the host that it replaces.
  const replacements = new Set(
    intent.arrivals.filter((one) => one.replaces).map(({ host }) => host),
  );
  const joins = eventsOf(trace, 'joined').filter(
    ({ host, role }) =>
      role !== 'etcd' && !replacements.has(host) && cluster.rolesOf(host).includes(role),
  );
  const names = ROUTING.filter((name) => variablesSetIn(start.inventory).has(name));
  return grouped(joins, ({ role }) => role).flatMap((group) => {
    const peers = start.roles[group[0].role];
    return names.flatMap((name): Report[] => {
      const isUsual =
        peers.length > 0 && peers.every((host) => isSetByUser(start.view, host, name));
      const hosts = hostsIn(group).filter((host) => !isSetByUser(cluster.view, host, name));
      if (!isUsual || hosts.length === 0) return [];
      return [
        {
          severity: 'acknowledge',
          message: `${name} is set for every other host in the role of ${listed(hosts)}, and not there. The join would pass, and the node’s routing would differ.`,
          fix: howToSet(start, peers[0], name),
          hosts,
          at: whereSet(start.view, peers[0]!, name),
        },
      ];
    });
  });
}

/** The sample's lookup makes up a new key where its file is missing. */
function certificateKeyReports(trace: Trace, run: Run): Report[] {
  const { view, settings, roles } = run.cluster;
  const fetchesCertificates = settings.etcdDeployment === 'kubeadm' && settings.nodesUseEtcd;
  if (run.playbook !== 'scale' || !fetchesCertificates) return [];
  const name = 'kubeadm_certificate_key';
  const hosts = joinedBy(trace, run).filter((host) =>
    /\b(lookup|query)\s*\(/.test(String(view.assignments(host, name).at(-1)?.raw)),
  );
  const first = roles['control-plane'][0]!;
  const isRewritten = trace.runs.some(
    (one) =>
      one.step.number < run.step.number &&
      one.playbook !== 'scale' &&
      one.inLimit(first) &&
      runsPart(one, 'controlPlane'),
  );
  if (hosts.length === 0 || isRewritten) return [];
  const says = `joins ${listed(hosts)}, which must fetch etcd certificates with the key in kubeadm-config.yaml on ${first}. ${name} is looked up on the controller, and a new key is made up where credentials/ is missing.`;
  const fix = `Run from the controller that has the cluster’s credentials/ folder, or set ${name} to the certificateKey in that file.`;
  return [
    atStep(run.step, says, { severity: 'note', fix, hosts, at: whereSet(view, hosts[0]!, name) }),
  ];
}

export const newcomerVariables: PlanRule = {
  id: 'newcomer-variables',
  title: 'A new host has the settings that its join needs',
  severity: 'block',
  firesWhen:
    'A route reflector has no `cluster_id`, or a new node lacks a routing variable that all its peers have. A note tells when `scale.yml` needs the original `credentials/` folder.',
  why: 'These are set on rack groups, on single hosts or on the controller’s disk, so a host that is only added to its role’s group does not get them.',
  fix: 'List the host in its rack’s group, or set the variable on it.',
  upstream: [
    'roles/network_plugin/calico/rr/tasks/update-node.yml',
    'roles/kubernetes/kubeadm/tasks/kubeadm_etcd_node.yml',
  ],
  checkPlan(context) {
    const { trace } = context;
    if (trace.runs.length + eventsOf(trace, 'node-script').length === 0) return 'not-applicable';
    return [
      ...trace.runs.flatMap(reflectorReports).slice(0, 1),
      ...routingReports(context),
      ...trace.runs.flatMap((run) => certificateKeyReports(trace, run)).slice(0, 1),
    ];
  },
};
