import { BALANCER, LOCAL_PROXY } from './cluster';

const sorted = (items) => [...items].sort().join(' ');

/**
 * Where the cluster differs from the one that was asked for. What works, but with less redundancy
 * than it should have, goes to the cluster's risks.
 */
export function differences(cluster, wanted) {
  const addresses = (hosts) => hosts.map((host) => cluster.addresses.get(host));
  const members = addresses(wanted.etcd);
  const servers = addresses(wanted.controlPlanes);
  const staying = [...wanted.controlPlanes, ...wanted.etcd, ...wanted.workers];
  const live = (installed) =>
    [...installed].filter(([host]) => staying.includes(host) && !cluster.down.has(host));
  const found = new Set();
  const same = (what, actual, expected) => {
    if (sorted(actual) !== sorted(expected)) found.add(`${what} differs`);
  };
  const current = (what, actual, allowed) => {
    if (!actual.every((address) => allowed.includes(address))) found.add(`${what} is stale`);
  };
  const complete = (what, actual, expected) => {
    current(what, actual, expected);
    if (!expected.every((one) => actual.includes(one))) cluster.risks.add('incomplete-change');
  };

  same('the etcd group', cluster.groups.etcd, wanted.etcd);
  same('the control-plane group', cluster.groups.kube_control_plane, wanted.controlPlanes);
  same('the worker group', cluster.groups.kube_node, wanted.workers);
  same('etcd membership', cluster.members, members);
  same('the list of Nodes', cluster.nodes, [...wanted.controlPlanes, ...wanted.workers]);
  same('the list of API servers', cluster.apiServers.keys(), wanted.controlPlanes);
  if (cluster.events) same('events membership', cluster.eventMembers, members);
  if (cluster.access === 'balancer') same('the balancer', cluster.balancer, servers);
  if (members.length % 2 === 0) found.add('the member count is even');

  if (cluster.etcdType !== 'kubeadm') {
    complete('the etcd list in kubeadm-config', cluster.configMaps['kubeadm-config'].etcd, members);
    for (const [, list] of live(cluster.etcdEnv)) complete('etcd.env', list, members);
    for (const [, { main, events }] of live(cluster.apiServers)) {
      complete('--etcd-servers', main, members);
      if (cluster.events) complete('--etcd-servers-overrides', events, members);
    }
    const unwiped = [...cluster.etcdEnv.keys()].filter((host) => !staying.includes(host));
    if (unwiped.length > 0) cluster.risks.add('ungraceful-removal');
  }

  const endpoints = [...servers, BALANCER];
  for (const [, upstreams] of live(cluster.upstreams)) {
    if (cluster.access === 'proxy') complete('a worker’s proxy', upstreams, servers);
    else current('a kubelet.conf', upstreams, endpoints);
  }
  for (const [, named] of live(cluster.adminConfs)) current('an admin.conf', [named], servers);
  for (const [name, { endpoint }] of Object.entries(cluster.configMaps)) {
    current(name, [endpoint], name === 'kube-proxy' ? [...endpoints, LOCAL_PROXY] : endpoints);
  }
  const hasSpare = cluster.access === 'proxy' && servers.length > 1;
  if (hasSpare && cluster.configMaps['kube-proxy'].endpoint !== LOCAL_PROXY) {
    cluster.risks.add('incomplete-change');
  }
  return [...found];
}
