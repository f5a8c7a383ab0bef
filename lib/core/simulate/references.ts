import {
  ciliumNamesTheFirst,
  ETCD_PORTS,
  formerMachine,
  isIpAddress,
  kubeconfigsNameTheFirst,
} from '../inventory';
import type { Cluster, Holder, Machine, Mismatch, Role } from '../model';
import {
  apiAddress,
  bindAddress,
  CLUSTER_WIDE,
  dialAddress,
  endpointsIn,
  etcdListText,
  kubeadmConfigText,
  LOCALHOST,
  manifestText,
  proxyText,
  serverText,
  type Endpoint,
} from './documents';
import type { World } from './world';

// Who lists whose address, and whether those addresses still answer.

/** The cluster as the hosts' own files have it, after a change that did not get to tell them. */
function asLastAnnounced({ cluster, state }: World): Cluster {
  const { former, unannounced, joinEndpoints } = state;
  if (former.length + unannounced.length + joinEndpoints.length === 0) return cluster;
  // A former host's name may have gone to a newcomer.
  const machines = new Map(former.map((one) => [`${one.host} ${one.address}`, one]));
  const keyOf = (host: string): string =>
    [...machines].find(([, one]) => one.host === host)?.[0] ?? host;
  const known = (role: Role, hosts: readonly string[]): string[] => [
    ...hosts.filter((host) => !unannounced.includes(host)),
    ...[...machines].filter(([, { roles }]) => roles.includes(role)).map(([key]) => key),
  ];
  const controlPlanes = [
    ...new Set([
      ...joinEndpoints.map(keyOf),
      ...known('control-plane', cluster.roles['control-plane']),
    ]),
  ];
  return {
    ...cluster,
    roles: { ...cluster.roles, 'control-plane': controlPlanes },
    etcdHosts: known('etcd', cluster.etcdHosts),
    machine: (key) =>
      machines.has(key) ? formerMachine(machines.get(key)!) : cluster.machine(key),
  };
}

/** Assumes that the cluster was made, and last changed, with the inventory that it starts from. */
export function writeInitialDocuments(world: World): void {
  const { documents } = world;
  const cluster = asLastAnnounced(world);
  const apiServers = [...world.apiServers.keys()];
  const members = world.cluster.etcdHosts.filter((host) => world.etcd.find(host));
  const { localProxy, balancer, nodesUseEtcd, hasKubeProxy } = cluster.settings;
  const controlPlanes = cluster.roles['control-plane'];
  const server = serverText(cluster, apiAddress(cluster, controlPlanes[0]));
  documents.write('cluster-info', [CLUSTER_WIDE], server);
  documents.write('kubeadm-config', [CLUSTER_WIDE], kubeadmConfigText(cluster, controlPlanes[0]));
  documents.write('kube-apiserver.yaml', apiServers, manifestText(cluster));
  if (kubeconfigsNameTheFirst(cluster)) documents.write('admin.conf', apiServers, server);
  if (ciliumNamesTheFirst(cluster)) documents.write('cilium', [CLUSTER_WIDE], server);
  documents.write('etcd.env', members, etcdListText(cluster));
  if (cluster !== world.cluster)
    for (const host of members) world.maybeWritten.set(host, etcdListText(world.cluster));
  if (nodesUseEtcd) documents.write('network-plugin', [CLUSTER_WIDE], etcdListText(cluster));
  if (hasKubeProxy) {
    const viaProxy = localProxy && !balancer;
    documents.write(
      'kube-proxy',
      [CLUSTER_WIDE],
      viaProxy ? serverText(cluster, LOCALHOST) : server,
    );
  }

  const workers = cluster.hosts.filter(
    (host) => world.hasNode(host) && !world.apiServers.has(host) && !world.wiped.has(host),
  );
  if (localProxy) documents.write('local-proxy', workers, proxyText(cluster));
  else documents.write('kubelet.conf', workers, server);
}

const isAt = (machine: Machine, address: string): boolean =>
  dialAddress(machine) === address || bindAddress(machine) === address;

interface Server {
  machine: Machine;
  isUp: boolean;
}

/** Who ought to answer on a port. */
function serversOn(world: World, port: number): Server[] {
  if (port !== ETCD_PORTS.main.client && port !== ETCD_PORTS.events.client) {
    return [...world.apiServers.values()]
      .filter(({ host }) => world.nodes['control-plane'].has(host))
      .map((machine) => ({ machine, isUp: !world.down.has(machine.host) }));
  }
  const { members } = port === ETCD_PORTS.main.client ? world.etcd : world.eventsEtcd;
  return members.map(({ machine, state }) => ({ machine, isUp: state === 'running' }));
}

function serverAt(world: World, { address, port }: Endpoint): Server | undefined {
  return serversOn(world, port).find(({ machine }) => isAt(machine, address));
}

/** The host that had the address, else the address; undefined for a name that may be a balancer. */
function nameFor(world: World, address: string): string | undefined {
  const owner = world.everSeen.find((machine) => isAt(machine, address));
  if (owner) return owner.host;
  const { cluster } = world;
  // A host that is listed and has yet to join is no leftover.
  const expected = [...cluster.etcdHosts, ...cluster.roles['control-plane']];
  if (expected.some((host) => isAt(cluster.machine(host), address))) return undefined;
  const isBalancer = cluster.settings.balancer?.names.includes(address);
  return isIpAddress(address) && !isBalancer ? address : undefined;
}

/** The addresses in a document that belong to no host that has served or is listed to. */
export function foreignAddresses(world: World, text: string): string[] {
  const addresses = endpointsIn(text).map(({ address }) => address);
  return [...new Set(addresses.filter((address) => nameFor(world, address) === address))].filter(
    (address) => !world.everSeen.some((machine) => isAt(machine, address)),
  );
}

/** The ports on which the holder should list every server, not just one. */
function portsToCover(
  { cluster }: World,
  holder: Holder,
  listed: readonly Endpoint[],
): Set<number> {
  const ports = listed.map(({ port }) => port);
  if (holder === 'kubeadm-config')
    return new Set(ports.filter((port) => port === ETCD_PORTS.main.client));
  // Through the local proxy, kube-proxy reaches them all; naming one gives that up.
  const bypassesProxy = holder === 'kube-proxy' && cluster.settings.localProxy !== undefined;
  return new Set(
    bypassesProxy || holder === 'kube-apiserver.yaml' || holder === 'local-proxy' ? ports : [],
  );
}

export function findMismatches(world: World): Mismatch[] {
  return world.documents.distinct().flatMap(({ holder, text }) => {
    const listed = endpointsIn(text);
    const stale = listed
      .filter((one) => !serverAt(world, one))
      .flatMap(({ address }) => nameFor(world, address) ?? []);
    const missing = [...portsToCover(world, holder, listed)].flatMap((port) =>
      serversOn(world, port)
        .filter(
          ({ machine }) => !listed.some((one) => one.port === port && isAt(machine, one.address)),
        )
        .map(({ machine }) => machine.host),
    );
    if (stale.length + missing.length === 0) return [];
    const hosts = world.documents.hostsWith(holder, text);
    return [{ holder, hosts, stale: [...new Set(stale)], missing: [...new Set(missing)] }];
  });
}

const DIALLED_ALL_THE_TIME: readonly Holder[] = [
  'kube-apiserver.yaml',
  'local-proxy',
  'kubelet.conf',
  'kube-proxy',
  'admin.conf',
  'cilium',
];

/** Holders whose every address is dead, so that they have lost the API or etcd. */
export function findCutOff(world: World): { holder: Holder; hosts: string[] }[] {
  return world.documents.distinct().flatMap(({ holder, text }) => {
    const listed = endpointsIn(text).filter(({ port }) => port !== ETCD_PORTS.events.client);
    const answers = (one: Endpoint): boolean =>
      serverAt(world, one)?.isUp ?? nameFor(world, one.address) === undefined;
    const isCutOff =
      DIALLED_ALL_THE_TIME.includes(holder) && listed.length > 0 && !listed.some(answers);
    return isCutOff ? [{ holder, hosts: world.documents.hostsWith(holder, text) }] : [];
  });
}

/** A join starts by dialling the API address in a ConfigMap. */
export function dialForJoin(world: World, holder: 'cluster-info' | 'kubeadm-config'): void {
  const text = world.documents.of(holder).get(CLUSTER_WIDE) ?? '';
  const target = endpointsIn(text).find(({ port }) => port === world.cluster.settings.apiPort);
  const to = target && nameFor(world, target.address);
  if (!target || to === undefined) return;
  const server = serverAt(world, target);
  if (!server?.isUp)
    world.record({ type: 'misdirected-join', holder, to, isDown: server !== undefined });
}
