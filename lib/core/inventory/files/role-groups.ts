import { ROLE_GROUP, ROLES, type Role } from '../../model';

/** With the old names, which Kubespray still honours. */
export const ROLE_OF_GROUP: ReadonlyMap<string, Role> = new Map([
  ...ROLES.map((role): [string, Role] => [ROLE_GROUP[role], role]),
  ['kube-master', 'control-plane'],
  ['kube-node', 'worker'],
  ['calico-rr', 'calico-rr'],
]);

/** The groups in which Kubespray treats a host by its position. */
export const ORDERED_GROUPS: readonly string[] = ['kube-master', 'kube_control_plane', 'etcd'];
