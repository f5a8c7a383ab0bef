import type { Cluster } from '../../model';
import { isSetByUser, stringVar } from '../variables/typed';

export function positionalName(index: number): string {
  return `etcd${index + 1}`;
}

/** The `etcd_member_name` that the inventory gives the host, if it gives one. */
export function pinnedName({ view }: Cluster, host: string): string | undefined {
  const name = 'etcd_member_name';
  return (isSetByUser(view, host, name) && stringVar(view, host, name)) || undefined;
}

/** The name that the host's member has after a full run with this inventory. */
export function memberName(cluster: Cluster, host: string): string {
  if (cluster.settings.etcdDeployment === 'kubeadm') return cluster.machine(host).nodeName;
  return pinnedName(cluster, host) ?? positionalName(cluster.roles.etcd.indexOf(host));
}
