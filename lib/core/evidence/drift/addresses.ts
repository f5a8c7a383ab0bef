import { isIpAddress } from '../../cluster/address';
import type { Cluster } from '../../model/cluster';
import type { Drift } from '../../model/live';
import { listed } from '../../text/words';
import { addressOf, isLocal } from '../endpoints';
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
  const isComparable = known.every((own) => own.length > 0) && addresses.every(isIpAddress);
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

export function etcdServersDrift(cluster: Cluster, live: Live, fixes: Fixes): Drift[] {
  if (cluster.settings.etcdDeployment === 'kubeadm') return [];
  const stale = cluster.roles['control-plane'].flatMap((host) => {
    const name = live.nodes.byHost.get(host)?.name ?? cluster.machine(host).nodeName;
    const server = live.apiServers.items.find((one) => one.name === name);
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

export function joinEndpointDrift(cluster: Cluster, live: Live): Drift[] {
  const { clusterInfo, kubeadmConfig } = live;
  const controlPlanes = cluster.roles['control-plane'];
  const valid = controlPlanes.flatMap((host) => [
    ...ownAddresses(cluster, host),
    ...(live.nodes.byHost.get(host)?.addresses ?? []),
  ]);
  const isComparable =
    !cluster.settings.balancer && controlPlanes.every((host) => cluster.machine(host).address);
  const deadEnd = (url: string | undefined): string | undefined => {
    if (url === undefined || !isComparable || isLocal(url)) return undefined;
    const address = addressOf(url);
    const isStale = isIpAddress(address) && !valid.includes(address);
    return isStale ? `sends joining hosts to ${address}, which is no control plane` : undefined;
  };
  const etcdList = differenceFromMembers(cluster, live, kubeadmConfig?.etcdEndpoints ?? []);
  const found = [
    { seen: clusterInfo, namespace: 'kube-public', says: deadEnd(clusterInfo?.server) },
    {
      seen: kubeadmConfig,
      namespace: 'kube-system',
      says: deadEnd(kubeadmConfig?.controlPlaneEndpoint),
    },
    {
      seen: kubeadmConfig,
      namespace: 'kube-system',
      says: etcdList && `has an etcd list that ${etcdList}`,
    },
  ];
  return found.flatMap(({ seen, namespace, says }): Drift[] => {
    if (!seen || !says) return [];
    const message = `The ${seen.kind} ConfigMap ${says}.`;
    const fix = `Correct it with \`kubectl -n ${namespace} edit configmap ${seen.kind}\` before the next join.`;
    return [{ type: 'join-endpoint', subject: seen.kind, message, fix, at: seen.at }];
  });
}
