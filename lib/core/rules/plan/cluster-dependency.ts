import {
  booleanVar,
  isIpAddress,
  isLoopback,
  ownVariables,
  serversIn,
  sshHostOf,
  stringVar,
  valueVar,
  variablesSetByHosts,
  variablesSetIn,
} from '../../inventory';
import { listed, remadeMembers, type Cluster } from '../../model';
import { alikeNodes, identifiesHost } from '../inventory/alike-nodes';
import { whereSet } from '../inventory/nodes';
import type { PlanContext, PlanRule, Report } from '../rule';
import { eventsOf, grouped, hostsIn } from './trace-queries';

const BALANCER = ['loadbalancer_apiserver', 'apiserver_loadbalancer_domain_name'];
/** These list hosts without dialling them, or have a check of their own. */
const NO_DEPENDENCY = new RegExp(
  [
    'no_proxy',
    '_(in_ssl_keys|alt_ips|alt_names|sans|subnets?|cidrs?|pools?)$',
    '^(kubelet_secure_addresses|ntp_restrict|nvidia_gpu_nodes|metallb_)',
    '^etcd_(\\w+_)?(address|url)$',
    `^(${BALANCER.join('|')})$`,
  ].join('|'),
);
/** In these a bare name is a server's. Elsewhere only an address is taken for one. */
const NAMES_A_SERVER =
  /_(repo|url|host|proxy|servers?|mirrors?|registries|endpoints?|address|delegate|args|nodeselector)$/;

/** The names and addresses by which each leaving host, and no host that stays, is known. */
function aliasesOf(cluster: Cluster, leaving: readonly string[]): Map<string, string> {
  const wordsOf = (host: string): string[] => {
    const { address, bindAddress, sshHost, nodeName } = cluster.machine(host);
    return [host, nodeName, sshHost, address, bindAddress]
      .filter((word) => word !== null)
      .filter((word) => !isIpAddress(word) || !isLoopback(word))
      .map((word) => word.toLowerCase());
  };
  const aliases = new Map(leaving.flatMap((host) => wordsOf(host).map((word) => [word, host])));
  const leaves = new Set(leaving);
  // Hosts behind one gateway share their SSH address.
  for (const host of cluster.hosts) {
    if (!leaves.has(host)) aliases.delete(sshHostOf(cluster.view, host).toLowerCase());
  }
  return aliases;
}

type Aliases = ReadonlyMap<string, string>;

function hostNamed(aliases: Aliases, word: string): string | undefined {
  return aliases.get(word) ?? (isIpAddress(word) ? undefined : aliases.get(word.split('.')[0]!));
}

function balancerReports({ cluster, trace }: PlanContext, aliases: Aliases): Report[] {
  const { settings, view, roles } = cluster;
  const [reader] = roles['control-plane'];
  const names = settings.balancer?.names ?? [];
  const host = names.map((name) => hostNamed(aliases, name.toLowerCase())).find(Boolean);
  if (host === undefined || reader === undefined) return [];

  const balancer = valueVar(view, reader, 'loadbalancer_apiserver');
  const port = Number((balancer instanceof Map && balancer.get('port')) || settings.apiPort);
  const final = trace.end.cluster;
  const isServedAtTheEnd =
    final.settings.balancer?.names.join() !== names.join() ||
    trace.end.holders['control-plane'].some((one) =>
      names.includes(final.machine(one).address ?? one),
    );
  // On another port it is a program of the site's own, which the reset does not remove.
  const isApiServer = port === settings.apiPort && roles['control-plane'].includes(host);
  return [
    {
      severity: isApiServer && !isServedAtTheEnd ? 'block' : 'acknowledge',
      message: `${host} leaves, and loadbalancer_apiserver names it. Every kubelet, kube-proxy and joining host dials the API there, and loses it while ${host} is away.`,
      fix: `First move the balancer to an address that stays, as a change of its own: set loadbalancer_apiserver, run cluster.yml, and check kubelet.conf and the kube-proxy, cluster-info and kubeadm-config ConfigMaps.`,
      hosts: [host],
      at: BALANCER.map((name) => whereSet(view, reader, name)).find(Boolean),
    },
  ];
}

/** Each variable with a host that has it. One host speaks for all that are in the same groups. */
function settingsOf(cluster: Cluster): { name: string; reader: string }[] {
  const { view, inventory, hosts, rolesOf } = cluster;
  const names = new Set(
    [...variablesSetIn(inventory)].filter(
      (name) => !identifiesHost(name) && !NO_DEPENDENCY.test(name),
    ),
  );
  const firsts = alikeNodes(view).flatMap(([first]) => (rolesOf(first).length > 0 ? [first] : []));
  const speakers = grouped(firsts, (host) => view.groupNames(host).join()).map(([first]) => first);
  const settings = [...names].flatMap((name) => speakers.map((reader) => ({ name, reader })));
  if (!variablesSetByHosts(inventory).some((name) => names.has(name))) return settings;
  for (const reader of hosts) {
    for (const name of ownVariables(inventory, reader).keys()) {
      if (names.has(name)) settings.push({ name, reader });
    }
  }
  return settings;
}

function variableReports(cluster: Cluster, aliases: Aliases): Report[] {
  const { view } = cluster;
  const uses = settingsOf(cluster).flatMap(({ name, reader }) =>
    serversIn(view, reader, name)
      .filter((word) => isIpAddress(word) || NAMES_A_SERVER.test(name))
      .flatMap((word) => hostNamed(aliases, word) ?? [])
      .filter((host) => host !== reader)
      .map((host) => ({ host, name, reader })),
  );
  return grouped(uses, ({ host }) => host).map((group) => {
    const [{ host, name, reader }] = group;
    return {
      severity: 'acknowledge',
      message: `${host} leaves, and is named in ${listed([...new Set(group.map((use) => use.name))])}. What it serves to the other nodes goes with it.`,
      fix: `Move that service off ${host}, change the variable and run cluster.yml, before ${host} leaves.`,
      hosts: [host],
      at: whereSet(view, reader, name),
    };
  });
}

function bastionReports({ inventory, view }: Cluster, aliases: Aliases): Report[] {
  if (!inventory.hosts.has('bastion')) return [];
  const address = stringVar(view, 'bastion', 'ansible_host') ?? 'bastion';
  const host = hostNamed(aliases, address.toLowerCase());
  if (host === undefined) return [];
  return [
    {
      severity: 'acknowledge',
      message: `${host} leaves, and is the bastion through which Ansible reaches every other host. Once it is off, no step can run.`,
      fix: 'Point the bastion’s ansible_host at a machine that stays.',
      hosts: [host],
      at: whereSet(view, 'bastion', 'ansible_host'),
    },
  ];
}

function lastReflector({ cluster, trace }: PlanContext): Report[] {
  const hosts = cluster.roles['calico-rr'];
  const { view, roles } = trace.end.cluster;
  const [reader] = roles['control-plane'];
  const isLeftWithNone = hosts.length > 0 && trace.end.holders['calico-rr'].length === 0;
  if (!isLeftWithNone || !reader || !booleanVar(view, reader, 'peer_with_calico_rr')) return [];
  return [
    {
      severity: 'block',
      message: `No route reflector is left after ${listed(hosts)}. With peer_with_calico_rr the node mesh is off, so pods on different nodes would lose their routes.`,
      fix: 'Add another reflector first.',
      hosts,
    },
  ];
}

export const clusterDependency: PlanRule = {
  id: 'cluster-dependency',
  title: 'Nothing that stays depends on a host that leaves',
  severity: 'block',
  firesWhen:
    'A leaving host is the API’s balancer, the bastion or the last route reflector, or a variable names it, as for a registry, a file mirror, a proxy, DNS, NTP or `download_delegate`.',
  why: '`remove-node.yml` looks only at the host itself. Whatever else ran there is gone for the nodes that stay, often unnoticed until the next pull or restart.',
  fix: 'Move the service to a machine that stays, and change the variable, before the removal.',
  upstream: ['roles/kubespray_defaults/defaults/main/main.yml', 'docs/operations/ha-mode.md'],
  checkPlan(context) {
    const { cluster, trace } = context;
    const leaving = hostsIn(eventsOf(trace, 'left')).filter(
      (host) => cluster.rolesOf(host).length > 0 && !remadeMembers(trace).has(host),
    );
    if (leaving.length === 0) return 'not-applicable';
    const aliases = aliasesOf(cluster, leaving);
    return [
      ...balancerReports(context, aliases),
      ...bastionReports(trace.end.cluster, aliases),
      ...variableReports(trace.end.cluster, aliases),
      ...lastReflector(context),
    ];
  },
};
