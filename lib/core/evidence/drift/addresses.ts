import { isIpAddress, isLoopback } from '../../inventory';
import {
  listed,
  type ApiServerFact,
  type Cluster,
  type ConfigMapName,
  type Drift,
} from '../../model';
import { addressOf, isLocal, normalAddress } from '../endpoints';
import type { Live } from '../live';
import { memberLabel } from '../live/members';
import { ownAddresses } from '../live/nodes';
import type { Fixes } from './fixes';

// Addresses that no playbook brings up to date after a host has left.

/** How a list of etcd endpoints differs from the members, as a clause. */
function differenceFromMembers(
  cluster: Cluster,
  live: Live,
  urls: readonly string[],
): string | undefined {
  const addresses = urls.map(addressOf);
  const members = live.etcd.members.filter(({ started, learner }) => started !== false && !learner);
  const known = members.map(({ host, peerUrl }) => [
    ...(peerUrl ? [addressOf(peerUrl)] : []),
    ...(host ? ownAddresses(cluster, host) : []),
  ]);
  // Until the members are listed, an address that was only presumed proves nothing.
  const isPresumed =
    live.etcd.listedAt === undefined &&
    cluster.etcdHosts.some((host) => cluster.machine(host).addressPresumed);
  const isComparable =
    !isPresumed && known.every((own) => own.length > 0) && addresses.every(isIpAddress);
  if (urls.length === 0 || urls.some(isLocal) || !isComparable) return undefined;
  const stale = addresses.filter((address) => !known.flat().includes(address));
  const missing = members
    .filter(
      ({ host }, index) => host !== null && !known[index]!.some((one) => addresses.includes(one)),
    )
    .map(memberLabel);
  const clauses = [
    ...(stale.length > 0 ? [`names ${listed(stale)}, where there is no member`] : []),
    ...(missing.length > 0 ? [`lacks ${listed(missing)}`] : []),
  ];
  return clauses.join(', and ') || undefined;
}

export function apiServerOf(cluster: Cluster, live: Live, host: string): ApiServerFact | undefined {
  const name = live.nodes.byHost.get(host)?.name ?? cluster.machine(host).nodeName;
  return live.apiServers.items.find((one) => one.name === name);
}

export function etcdServersDrift(cluster: Cluster, live: Live, fixes: Fixes): Drift[] {
  if (cluster.settings.etcdDeployment === 'kubeadm') return [];
  const stale = cluster.roles['control-plane'].flatMap((host) => {
    const server = apiServerOf(cluster, live, host);
    const difference = server && differenceFromMembers(cluster, live, server.etcdServers);
    return difference ? [{ host, difference, at: live.apiServers.timeOf(server) }] : [];
  });
  const change =
    stale.length > 0 ? fixes.rewriteEtcdServers(stale.map(({ host }) => host)) : undefined;
  return stale.map(({ host, difference, at }) => ({
    type: 'etcd-servers',
    subject: host,
    message: `--etcd-servers of the API server on ${host} ${difference}.`,
    fix: 'Edit kube-apiserver.yaml on one control plane at a time. cluster.yml leaves it alone.',
    change,
    at,
  }));
}

export interface JoinEndpoint {
  name: ConfigMapName;
  address: string;
  at: string;
}

/** Where each of the two ConfigMaps sends a joining host. */
export function joinEndpoints({ clusterInfo, kubeadmConfig }: Live): JoinEndpoint[] {
  const seen = [
    clusterInfo && { ...clusterInfo, url: clusterInfo.server },
    kubeadmConfig && { ...kubeadmConfig, url: kubeadmConfig.controlPlaneEndpoint },
  ];
  return seen.flatMap((one) =>
    one?.url ? [{ name: one.kind, address: addressOf(one.url), at: one.at }] : [],
  );
}

export function editAdvice(name: ConfigMapName): string {
  const namespace = name === 'cluster-info' ? 'kube-public' : 'kube-system';
  return `Correct it with \`kubectl -n ${namespace} edit configmap ${name}\` before the next join.`;
}

export function joinEndpointDrift(cluster: Cluster, live: Live, fixes: Fixes): Drift[] {
  const controlPlanes = cluster.roles['control-plane'];
  const valid = controlPlanes.flatMap((host) => [
    ...ownAddresses(cluster, host),
    ...(live.nodes.byHost.get(host)?.addresses ?? []),
  ]);
  const isKnown = (host: string): boolean =>
    live.nodes.byHost.get(host)?.addresses !== undefined ||
    (cluster.machine(host).address !== null && !cluster.machine(host).addressPresumed);
  const isComparable = !cluster.settings.balancer && controlPlanes.every(isKnown);
  const deadEnds = joinEndpoints(live).filter(
    ({ address }) =>
      isComparable && isIpAddress(address) && !isLoopback(address) && !valid.includes(address),
  );
  const drift = deadEnds.map(({ name, address, at }): Drift => ({
    type: 'join-endpoint',
    subject: name,
    message: `The ${name} ConfigMap sends joining hosts to ${address}, which is no control plane.`,
    fix: editAdvice(name),
    change: fixes.repoint(name, address),
    at,
  }));

  const { kubeadmConfig } = live;
  const etcdList = differenceFromMembers(cluster, live, kubeadmConfig?.etcdEndpoints ?? []);
  if (!kubeadmConfig || !etcdList) return drift;
  const { kind: subject, at } = kubeadmConfig;
  const message = `The ${subject} ConfigMap has an etcd list that ${etcdList}.`;
  return [
    ...drift,
    { type: 'join-endpoint', etcd: 'main', subject, message, fix: editAdvice(subject), at },
  ];
}

/** The output does not say whose certificate it is, so only names that all must hold are sought. */
export function certificateDrift({ settings }: Cluster, { certificate }: Live): Drift[] {
  const wanted = settings.balancer?.names ?? [];
  const missing = wanted.filter((name) => !certificate?.items.includes(normalAddress(name)));
  if (!certificate || missing.length === 0) return [];
  return [
    {
      type: 'certificate-name',
      subject: 'apiserver.crt',
      message: `The API server’s certificate lacks ${listed(missing)}, so clients refuse it through the balancer.`,
      fix: settings.externalCa
        ? 'Have your CA issue one with these names.'
        : 'Run cluster.yml: it reissues the certificate when a name is missing.',
      at: certificate.at,
    },
  ];
}
