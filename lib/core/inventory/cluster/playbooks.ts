import type { Cluster, Playbook, Release } from '../../model';
import { booleanVar, isSetByUser } from '../variables/typed';

export const PLAYBOOK_FILE: Record<Playbook, string> = {
  boilerplate: 'playbooks/boilerplate.yml',
  facts: 'playbooks/facts.yml',
  cluster: 'cluster.yml',
  scale: 'scale.yml',
  upgrade: 'upgrade-cluster.yml',
  'remove-node': 'remove-node.yml',
  reset: 'reset.yml',
  recover: 'recover-control-plane.yml',
};

/** Whether the playbook runs the `kubernetes/preinstall` role and its asserts. */
export function runsPreinstall(playbook: Playbook): boolean {
  return playbook !== 'boilerplate' && playbook !== 'facts' && playbook !== 'remove-node';
}

/** Whether the playbook runs the `validate_inventory` role. */
export function validatesInventory(playbook: Playbook, { behaviour }: Release): boolean {
  if (behaviour.evenEtcdAssert !== 'validate-inventory') return false;
  return playbook !== 'facts' || behaviour.factsPlaybookValidates;
}

/** The size of the group that Kubespray's odd-count assert looks at. */
export function assertedEtcdCount({ view, roles }: Cluster): number {
  return view.groups.has('etcd') ? roles.etcd.length : roles['control-plane'].length;
}

/** Whether the run stops at the odd-count assert unless `ignore_assert_errors` is set. */
export function stopsOnEvenEtcd(
  cluster: Cluster,
  playbook: Playbook,
  inLimit: (host: string) => boolean,
): boolean {
  if (assertedEtcdCount(cluster) % 2 === 1) return false;
  if (validatesInventory(playbook, cluster.release)) return true;
  if (!runsPreinstall(playbook)) return false;

  const preparesHost = (host: string): boolean =>
    playbook !== 'scale' ||
    cluster.roles.worker.includes(host) ||
    (cluster.settings.downloadsOnce && host === cluster.roles['control-plane'][0]);
  return cluster.roles.etcd.some((host) => inLimit(host) && preparesHost(host));
}

/** Kubespray builds an unwritten `k8s_cluster` from the limit's hosts, and then takes it for granted. */
export function lacksClusterGroup(cluster: Cluster, inLimit: (host: string) => boolean): boolean {
  const { inventory, view, release } = cluster;
  if (!release.behaviour.buildsClusterGroup || inventory.groups.has('k8s_cluster')) return false;
  return cluster.roles.etcd.some(inLimit) && !view.groups.get('k8s_cluster')?.some(inLimit);
}

export const BALANCER_NAME = 'apiserver_loadbalancer_domain_name';

/** Whether the control-plane role fails as it lists the API server's names, unless it is given that one. */
export function stopsOnBalancerName(
  { release, roles, view }: Cluster,
  playbook: Playbook,
  inLimit: (host: string) => boolean,
): boolean {
  const hasRole = ['cluster', 'upgrade', 'recover'].includes(playbook);
  const lacksName = (host: string): boolean =>
    booleanVar(view, host, 'loadbalancer_apiserver_localhost') === false &&
    // An encrypted file may name a balancer, which no `-e` must then override.
    view.resolve(host, 'loadbalancer_apiserver').state === 'undefined' &&
    !isSetByUser(view, host, BALANCER_NAME);
  return (
    release.behaviour.needsBalancerName &&
    hasRole &&
    roles['control-plane'].some((host) => inLimit(host) && lacksName(host))
  );
}
