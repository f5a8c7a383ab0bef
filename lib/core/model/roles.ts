export const ROLES = ['control-plane', 'etcd', 'worker', 'calico-rr'] as const;
export type Role = (typeof ROLES)[number];

export const ROLE_GROUP: Record<Role, string> = {
  'control-plane': 'kube_control_plane',
  etcd: 'etcd',
  worker: 'kube_node',
  'calico-rr': 'calico_rr',
};

export const ROLE_LABEL: Record<Role, string> = {
  'control-plane': 'control plane',
  etcd: 'etcd member',
  worker: 'worker',
  'calico-rr': 'route reflector',
};
