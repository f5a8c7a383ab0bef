import { LOCAL_PROXY, need } from './cluster';
import { allUp, removeMember } from './etcd';
import { select } from './playbooks';

const addressesIn = (text) => text.match(/\d+(\.\d+){3}/g) ?? [];

/** What a sed script makes of an API server's address. */
function repoint(command, address) {
  const whole = /s\|server: https:\/\/\.\*\|server: https:\/\/([\d.]+):6443\|/.exec(command);
  if (whole) return whole[1];
  const [, from, to] = /\\\)([\d\\.]+):6443\|\\1([\d.]+):6443\|/.exec(command);
  return address === from.replaceAll('\\', '') ? to : address;
}

function editConfigMap(cluster, { command, host }, [, name]) {
  need(cluster.serves(host), 'kubectl runs where no API server serves');
  const endpoint = repoint(command, cluster.configMaps[name].endpoint);
  if (name === 'kube-proxy') cluster.unreadKubeProxy = endpoint;
  else cluster.configMaps[name].endpoint = endpoint;
}

function restartKubeProxy(cluster) {
  cluster.configMaps['kube-proxy'].endpoint =
    cluster.unreadKubeProxy ?? cluster.configMaps['kube-proxy'].endpoint;
}

function editKubelets(cluster, { command }, [, limit]) {
  for (const host of select(cluster, limit)) {
    need(!cluster.down.has(host), 'a host in the limit is down');
    const upstreams = cluster.upstreams.get(host)?.map((address) => repoint(command, address));
    if (upstreams) cluster.upstreams.set(host, upstreams);
  }
}

function editManifest(cluster, { command, host }, [, main]) {
  need(cluster.apiServers.has(host), 'there is no manifest to edit');
  const known = [...cluster.addresses.values()];
  need(
    addressesIn(main).every((one) => known.includes(one)),
    '--etcd-servers names no machine',
  );
  const events = /\|--etcd-servers-overrides=(\/[^|]*)\|/.exec(command)?.[1];
  cluster.apiServers.set(host, {
    main: addressesIn(main),
    events: events ? addressesIn(events) : cluster.apiServers.get(host).events,
  });
}

function rewriteManifest(cluster, { host }) {
  need(cluster.configFiles.has(host), 'there is no kubeadm-config.yaml');
  const { etcd } = cluster.configFiles.get(host);
  cluster.apiServers.set(host, { main: etcd, events: etcd });
}

function uploadConfig(cluster, { host }) {
  need(cluster.serves(host), 'kubeadm runs where no API server serves');
  cluster.configMaps['kubeadm-config'] = { ...cluster.configFiles.get(host) };
}

function removeByPeerUrl(cluster, { host }, [, address, port]) {
  need(cluster.isMember(host), 'etcdctl runs on no member');
  removeMember(cluster, address, port === '2382' ? cluster.eventMembers : cluster.members);
}

function addEventsMember(cluster, { host }, [, address]) {
  need(cluster.isMember(host), 'etcdctl runs on no member');
  need(!cluster.eventMembers.has(address), 'it is a member already');
  need(allUp(cluster, cluster.eventMembers), 'etcd refuses an add while a member is down');
  cluster.eventMembers.add(address);
}

function reloadProxies(cluster, _, [, limit]) {
  for (const host of select(cluster, limit)) {
    need(!cluster.down.has(host), 'a host in the limit is down');
    const unread = cluster.unreadUpstreams.get(host);
    if (unread) cluster.upstreams.set(host, unread);
    cluster.unreadUpstreams.delete(host);
  }
}

function editAdminConf(cluster, { host }, [, address]) {
  if (address === LOCAL_PROXY) cluster.adminConfs.delete(host);
  else cluster.adminConfs.set(host, address);
}

function drain(cluster, { host }, [, node]) {
  need(cluster.serves(host), 'kubectl runs where no API server serves');
  // The command fails, which halts the run but changes nothing.
  if (!cluster.nodes.has(node)) cluster.risks.add('removal-target');
}

function deleteNode(cluster, { host }, [, node]) {
  need(cluster.serves(host), 'kubectl runs where no API server serves');
  cluster.nodes.delete(node);
}

const COMMANDS = [
  [/get configmap (\S+) -o yaml \|\s+sed /, editConfigMap],
  [/--limit='?([^' ]+)'? -m raw .*kubelet\.conf/, editKubelets],
  [/\|--etcd-servers=(https[^|]*)\|/, editManifest],
  [/init phase control-plane apiserver/, rewriteManifest],
  [/upload-config kubeadm/, uploadConfig],
  [/grep -F https:\/\/([\d.]+):(\d+)[^]*member remove/, removeByPeerUrl],
  [/member add \S+ --peer-urls=https:\/\/([\d.]+):2382/, addEventsMember],
  [/--limit='?([^' ]+)'? -m raw .*pkill -HUP/, reloadProxies],
  [/sed -i .*#server: https:\/\/([\d.]+):6443#.*admin\.conf/, editAdminConf],
  [/ drain node\/(\S+)/, drain],
  [/ delete node[ /](\S+)/, deleteNode],
  [/rollout restart/, restartKubeProxy],
  [/snapshot save|move-leader/, () => {}],
];

export function runCommand(cluster, { command, where }) {
  const known = COMMANDS.find(([pattern]) => pattern.test(command));
  if (!known) throw new Error(`The naive model does not know this command: ${command}`);
  const [pattern, run] = known;
  for (const host of where.hosts ?? [undefined]) {
    need(!cluster.down.has(host), 'the command runs on a host that is down');
    run(cluster, { command, host }, pattern.exec(command));
  }
}
