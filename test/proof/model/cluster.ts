import { addressOf } from '../../plans';
import { behaviourOf } from './releases';

export const BALANCER = '203.0.113.1';
export const LOCAL_PROXY = '127.0.0.1';

/** The run cannot go on: a playbook fails, etcd refuses, or the cluster is broken. */
export class Stop extends Error {}

export function need(condition, reason) {
  if (!condition) throw new Stop(reason);
}

export const quorumOf = (count) => Math.floor(count / 2) + 1;

/** A cluster as cluster.yml left it. Whatever refers to a machine holds its address. */
export class Cluster {
  /** What a reviewer must be told of, by the rule that should tell them. */
  risks = new Set();
  /** Hosts whose facts the controller has cached. It starts cold. */
  facts = new Set();

  constructor({ tag, controlPlanes, etcd, workers, dead, etcdType, access, events, clusterGroup }) {
    Object.assign(this, { etcdType, access, events, clusterGroup });
    this.release = behaviourOf(tag);
    this.groups = { kube_control_plane: controlPlanes, etcd, kube_node: workers };
    this.addresses = new Map(this.listed().map((host) => [host, addressOf(host)]));
    this.down = new Set(dead);
    this.nodes = new Set([...controlPlanes, ...workers]);

    const members = etcd.map(addressOf);
    const servers = controlPlanes.map(addressOf);
    this.members = new Set(members);
    this.eventMembers = new Set(events ? members : []);
    this.running = new Set(etcd.filter((host) => !dead.includes(host)).map(addressOf));
    /** The initial cluster in each member's /etc/etcd.env. */
    this.etcdEnv = new Map(etcdType === 'kubeadm' ? [] : etcd.map((host) => [host, members]));
    /** Each API server's --etcd-servers, and the same for the events cluster. */
    this.apiServers = new Map(
      controlPlanes.map((host) => [host, { main: members, events: members }]),
    );
    /** The etcd list in each control plane's kubeadm-config.yaml. */
    this.configFiles = new Map(controlPlanes.map((host) => [host, this.wantedConfig()]));
    /** Where each worker's kubelet ends up: its proxy's backends, or one address. */
    this.upstreams = new Map(workers.map((host) => [host, this.wantedUpstreams()]));
    this.balancer = new Set(servers);
    /** Proxy lists that are written to the file, and that nginx has not read. */
    this.unreadUpstreams = new Map();
    this.prepared = new Set();
    this.downloaded = new Set();
    /** Hosts with a client certificate for etcd. */
    this.certified = new Set(controlPlanes);
    /** The control plane that each admin.conf names, where that is not the host's own. */
    const joinedThroughFirst = this.release.keepsJoinAddressInAdminConf && access !== 'balancer';
    this.adminConfs = new Map(
      joinedThroughFirst ? controlPlanes.map((host) => [host, servers[0]]) : [],
    );

    const { endpoint } = this.wantedConfig();
    this.configMaps = {
      'cluster-info': { endpoint },
      'kubeadm-config': this.wantedConfig(),
      'kube-proxy': { endpoint: access === 'proxy' ? LOCAL_PROXY : endpoint },
    };
  }

  listed() {
    const { kube_control_plane, etcd, kube_node } = this.groups;
    return [...new Set([...kube_control_plane, ...etcd, ...kube_node])];
  }

  addressesOf(group) {
    return this.groups[group].map((host) => this.addresses.get(host));
  }

  wantedConfig() {
    const [first] = this.addressesOf('kube_control_plane');
    return {
      endpoint: this.access === 'balancer' ? BALANCER : first,
      etcd: this.etcdType === 'kubeadm' ? [] : this.addressesOf('etcd'),
    };
  }

  wantedUpstreams() {
    if (this.access === 'proxy') return this.addressesOf('kube_control_plane');
    return [this.wantedConfig().endpoint];
  }

  isMember(host) {
    return this.members.has(this.addresses.get(host));
  }

  /** Whether the API server on this host is up and reaches etcd. */
  serves(host) {
    if (!this.apiServers.has(host) || this.down.has(host)) return false;
    const own = [this.addresses.get(host)];
    const known = this.etcdType === 'kubeadm' ? own : this.apiServers.get(host).main;
    return known.some((address) => this.members.has(address) && this.running.has(address));
  }

  answers(address) {
    const serving = [...this.apiServers.keys()].filter((host) => this.serves(host));
    if (address === BALANCER) return serving.length > 0;
    return serving.some((host) => this.addresses.get(host) === address);
  }

  wipe(host) {
    this.running.delete(this.addresses.get(host));
    for (const installed of [
      this.apiServers,
      this.configFiles,
      this.upstreams,
      this.etcdEnv,
      this.certified,
      this.prepared,
      this.downloaded,
      this.adminConfs,
    ]) {
      installed.delete(host);
    }
  }
}
