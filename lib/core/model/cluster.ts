import type { Inventory } from './inventory';
import type { Topology } from './plan';
import type { Release } from './release';
import type { Role } from './roles';
import type { RunView } from './variables';

export interface Machine {
  host: string;
  /** The name of its Kubernetes Node. */
  nodeName: string;
  /** What other hosts dial. Null where only the host's own facts would tell. */
  address: string | null;
  /** What its services listen on: `ip`, else its default route's address. Never `access_ip`. */
  bindAddress: string | null;
  /** The address in its etcd peer URL, if it is or becomes a member. */
  peerAddress: string | null;
  /** The addresses are taken from `ansible_host`, because `ip` is not set. */
  addressPresumed: boolean;
  sshHost: string;
  sshPort: string;
}

export interface Settings {
  binDir: string;
  kubeConfigDir: string;
  kubeCertDir: string;
  manifestDir: string;
  etcdCertDir: string;
  etcdDataDir: string;
  etcdDeployment: 'host' | 'docker' | 'kubeadm';
  etcdVersion: string | undefined;
  eventsCluster: boolean;
  /** Without a leading `v`. */
  kubeVersion: string | undefined;
  kubeVersionPinned: boolean;
  apiPort: number;
  /** The proxy to the API servers that runs on each worker. */
  localProxy: { type: 'nginx' | 'haproxy'; configFile: string } | undefined;
  balancer: { type: 'external' | 'kube-vip'; names: string[] } | undefined;
  hasKubeProxy: boolean;
  /** The container runtime is Docker, which docker etcd also needs. */
  usesDocker: boolean;
  networkPlugin: string;
  /** As the network plugin, or beside it. */
  hasCilium: boolean;
  /** The kubelet's unit admits only the addresses that Kubespray gathers from every host. */
  hardenedKubelet: boolean;
  /** The network plugin makes every node an etcd client. */
  nodesUseEtcd: boolean;
  externalCa: boolean;
  /** Files are fetched once, by the first control plane or the controller, and copied on. */
  downloadsOnce: boolean;
}

/** One inventory, read as one Kubespray release reads it. */
export interface Cluster {
  inventory: Inventory;
  release: Release;
  view: RunView;
  settings: Settings;
  roles: Topology;
  /** Every host with a role. */
  hosts: readonly string[];
  /** Who Kubespray makes an etcd member: with kubeadm, the control planes, whatever the group says. */
  etcdHosts: readonly string[];
  rolesOf(host: string): Role[];
  machine(host: string): Machine;
}

/** A live etcd member, from the member list. */
export interface ObservedMember {
  /** Hex. */
  id: string;
  name: string;
  peerAddress: string;
}
