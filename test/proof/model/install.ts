import { LOCAL_PROXY, need } from './cluster';
import { addMember, runEtcdRole } from './etcd';

const among = (cluster, group, hosts) => cluster.groups[group].filter((one) => hosts.includes(one));

function needFacts(cluster, hosts) {
  const uncached = cluster.listed().filter((host) => !cluster.facts.has(host));
  need(
    uncached.every((host) => cluster.down.has(host) || hosts.includes(host)),
    'a limited run lacks the facts of a host outside its limit',
  );
}

function needFirstHosts(cluster, hosts) {
  const [controlPlane] = cluster.groups.kube_control_plane;
  const [etcd] = cluster.groups.etcd;
  const installsNodes = ['kube_control_plane', 'kube_node'].some(
    (group) => among(cluster, group, hosts).length > 0,
  );
  if (installsNodes) need(cluster.serves(controlPlane), 'the first control plane does not serve');
  const makesCertificates = ['kube_control_plane', 'etcd'].some(
    (group) => among(cluster, group, hosts).length > 0,
  );
  if (makesCertificates && cluster.etcdType !== 'kubeadm') {
    need(!cluster.down.has(etcd), 'the first etcd host is down');
    need(cluster.etcdEnv.has(etcd), 'a new first etcd host makes a new CA');
  }
}

function joinNode(cluster, host) {
  need(cluster.answers(cluster.configMaps['cluster-info'].endpoint), 'cluster-info is stale');
  cluster.nodes.add(host);
}

function installWorkers(cluster, hosts) {
  for (const host of among(cluster, 'kube_node', hosts)) {
    const isNew = !cluster.upstreams.has(host);
    if (isNew) joinNode(cluster, host);
    // Without a proxy or a balancer, no task rewrites an existing kubelet.conf.
    if (cluster.access !== 'none') cluster.upstreams.set(host, cluster.wantedUpstreams());
    else if (isNew) cluster.upstreams.set(host, [cluster.configMaps['cluster-info'].endpoint]);
  }
  if (cluster.access === 'proxy' && hosts.some((host) => cluster.nodes.has(host))) {
    cluster.configMaps['kube-proxy'].endpoint = LOCAL_PROXY;
  }
}

function installControlPlanes(cluster, hosts, { isWhole = true } = {}) {
  const inPlay = among(cluster, 'kube_control_plane', hosts);
  const hadApiServer = new Set(cluster.apiServers.keys());
  for (const host of inPlay) {
    cluster.configFiles.set(host, cluster.wantedConfig());
    if (cluster.apiServers.has(host)) continue;
    need(
      inPlay.some((one) => hadApiServer.has(one)),
      'it would get an encryption key of its own',
    );
    need(isWhole, 'a control plane cannot join without its runtime and kubelet');
    need(
      cluster.etcdType === 'kubeadm' || cluster.certified.has(host),
      'it has no etcd certificate',
    );
    const { endpoint, etcd } = cluster.configMaps['kubeadm-config'];
    if (cluster.release.keepsJoinAddressInAdminConf && cluster.access !== 'balancer')
      cluster.adminConfs.set(host, endpoint);
    need(cluster.answers(endpoint), 'controlPlaneEndpoint is stale');
    joinNode(cluster, host);
    if (cluster.etcdType === 'kubeadm') addMember(cluster, cluster.addresses.get(host));
    cluster.apiServers.set(host, { main: etcd, events: etcd });
    need(cluster.serves(host), 'the new API server knows no live etcd member');
  }
  if (inPlay.length > 0 && cluster.release.waitsForControlPlanes) {
    const ready = [...cluster.apiServers.keys()].filter((host) => !cluster.down.has(host));
    need(
      ready.length === cluster.groups.kube_control_plane.length,
      'the run waits for as many Ready control planes as are listed',
    );
  }
}

function prepare(cluster, hosts) {
  needFacts(cluster, hosts);
  needFirstHosts(cluster, hosts);
}

function writeProxies(cluster, hosts, { vars }) {
  const lists = vars.kube_manifest_dir ? cluster.unreadUpstreams : cluster.upstreams;
  for (const host of hosts.filter((one) => cluster.upstreams.has(one))) {
    if (cluster.access === 'proxy') lists.set(host, cluster.wantedUpstreams());
  }
}

export function runCluster(cluster, hosts, run) {
  const tags = run.tags?.split(',');
  const selects = (...names) =>
    !run.skipTags?.split(',').some((tag) => names.includes(tag)) &&
    (!tags || names.some((name) => tags.includes(name)));
  needFacts(cluster, hosts);
  if (selects('etcd') || selects('control-plane', 'master')) needFirstHosts(cluster, hosts);
  if (selects('preinstall', 'apps')) for (const host of hosts) cluster.prepared.add(host);
  if (selects('control-plane', 'master')) {
    const newcomers = among(cluster, 'kube_control_plane', hosts).filter(
      (host) => !cluster.apiServers.has(host),
    );
    need(
      newcomers.every((host) => cluster.prepared.has(host)),
      'its folders were never made',
    );
  }
  if (selects('etcdctl')) for (const host of hosts) cluster.downloaded.add(host);
  const joinsMembers = selects('etcd') && cluster.etcdType !== 'kubeadm';
  for (const host of joinsMembers ? among(cluster, 'etcd', hosts) : []) {
    if (cluster.isMember(host)) continue;
    need(cluster.prepared.has(host), 'the host was never prepared');
    need(
      !cluster.release.installsEtcdFirst || cluster.downloaded.has(host),
      'etcd was never downloaded',
    );
  }
  if (selects('etcd')) runEtcdRole(cluster, hosts, run);
  if (selects('control-plane', 'master')) installControlPlanes(cluster, hosts, { isWhole: !tags });
  if (!tags) installWorkers(cluster, hosts);
  else if (selects('nginx')) writeProxies(cluster, hosts, run);
}

export function runScale(cluster, hosts) {
  prepare(cluster, hosts);
  installWorkers(cluster, hosts);
}

export function runUpgrade(cluster, hosts) {
  prepare(cluster, hosts);
  const nodes = [
    ...among(cluster, 'kube_control_plane', hosts),
    ...among(cluster, 'kube_node', hosts),
  ];
  need(
    nodes.every((host) => cluster.nodes.has(host)),
    'upgrade-cluster.yml cannot drain a host that is no Node',
  );
  runEtcdRole(cluster, hosts);
  installControlPlanes(cluster, hosts);

  const wanted = cluster.wantedConfig();
  if (cluster.release.upgradeRefreshes) {
    for (const host of among(cluster, 'kube_control_plane', hosts)) {
      cluster.apiServers.set(host, { main: wanted.etcd, events: wanted.etcd });
    }
    if (hosts.includes(cluster.groups.kube_control_plane[0])) {
      cluster.configMaps['kubeadm-config'] = wanted;
      // kubeadm applies its kube-proxy add-on again.
      cluster.configMaps['kube-proxy'].endpoint = wanted.endpoint;
    }
  }
  const workers = among(cluster, 'kube_node', hosts);
  if (workers.length > 0) installWorkers(cluster, workers);
}
