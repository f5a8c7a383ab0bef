import {
  ROLE_GROUP,
  ROLES,
  type Cluster,
  type Inventory,
  type Machine,
  type Release,
  type RunView,
  type Topology,
} from '../../model';
import { cached, setOf, union } from '../files/collections';
import { runView } from '../variables/run-view';
import { describeMachine } from './machine';
import { readSettings } from './settings';

const described = new WeakMap<RunView, Cluster>();

/** Views that differ only in `-e` share their groups, and so this. */
const rolesIn = cached(
  (groups: RunView['groups']): Pick<Cluster, 'roles' | 'hosts' | 'rolesOf'> => {
    const roles = Object.fromEntries(
      ROLES.map((role) => [role, [...(groups.get(ROLE_GROUP[role]) ?? [])]]),
    ) as Topology;
    const holders = ROLES.map((role) => setOf(groups.get(ROLE_GROUP[role]) ?? []));
    return {
      roles,
      hosts: union(ROLES.map((role) => roles[role])),
      rolesOf: (host) => ROLES.filter((_, index) => holders[index]!.has(host)),
    };
  },
);

export function describeCluster(inventory: Inventory, release: Release): Cluster {
  return clusterOfView(runView(inventory, release), release);
}

export function clusterOfView(view: RunView, release: Release): Cluster {
  const known = described.get(view);
  if (known) return known;

  const { roles, hosts, rolesOf } = rolesIn(view.groups);
  const settings = readSettings(view, release, roles);
  const machines = new Map<string, Machine>();

  const cluster: Cluster = {
    inventory: view.inventory,
    release,
    view,
    settings,
    roles,
    hosts,
    etcdHosts: settings.etcdDeployment === 'kubeadm' ? roles['control-plane'] : roles.etcd,
    rolesOf,
    machine(host) {
      if (!machines.has(host)) machines.set(host, describeMachine(view, settings, host));
      return machines.get(host)!;
    },
  };
  described.set(view, cluster);
  return cluster;
}

/** Whether the host runs a kubelet. A dedicated etcd host does not. */
export function isNode(cluster: Cluster, host: string): boolean {
  return cluster.rolesOf(host).some((role) => role !== 'etcd');
}
