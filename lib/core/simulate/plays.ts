import type { Playbook, Release } from '../model';

export interface Play {
  name: string;
  /** `NODE` stands for the value of the `node` variable. */
  pattern: string;
  /** What the play is to the model. A play without a part logs in to its hosts. */
  part?: 'facts' | 'no-login';
}

export const NODE = '{{ node }}';
export const ALL_NODES = 'k8s_cluster:etcd:calico_rr';
const FIRST = 'kube_control_plane[0]';

const BOILERPLATE: Play[] = [
  { name: 'Check Ansible, build groups and validate', pattern: 'all', part: 'no-login' },
];
const FACTS: Play[] = [
  { name: 'Bootstrap the operating system and gather facts', pattern: ALL_NODES, part: 'facts' },
];
const PICK_ETCD_CLIENTS: Play = {
  name: 'Pick the workers that need etcd certificates',
  pattern: 'kube_node',
  part: 'no-login',
};
const ETCD: Play = {
  name: 'Issue etcd certificates and set up etcd, with the workers picked',
  pattern: 'etcd:kube_control_plane',
};
const DOWNLOAD: Play = { name: 'Fill the download cache, with download_run_once', pattern: FIRST };
const REFLECTORS: Play = { name: 'Set up route reflectors', pattern: 'calico_rr' };
const WINDOWS: Play = { name: 'Patch kube-proxy for Windows nodes', pattern: FIRST };
const APPS: Play = { name: 'Install cluster applications', pattern: 'kube_control_plane' };
const RESOLVER: Play = { name: 'Point resolv.conf at cluster DNS', pattern: 'k8s_cluster' };

const CLUSTER: Play[] = [
  { name: 'Prepare hosts, install the runtime and download', pattern: 'k8s_cluster:etcd' },
  PICK_ETCD_CLIENTS,
  ETCD,
  { name: 'Install the kubelet and the local API proxy', pattern: 'k8s_cluster' },
  { name: 'Set up or join control planes', pattern: 'kube_control_plane' },
  { name: 'Join workers, label them and install the network plugin', pattern: 'k8s_cluster' },
  REFLECTORS,
  WINDOWS,
  APPS,
  RESOLVER,
];

const SCALE: Play[] = [
  { name: 'Issue etcd certificates', pattern: ETCD.pattern },
  DOWNLOAD,
  { name: 'Prepare workers, install the runtime and download', pattern: 'kube_node' },
  { name: 'Install the kubelet and the local API proxy', pattern: 'kube_node' },
  // Upstream writes `kube_control_plane | first`, which is no filter in a host pattern.
  { name: 'Upload the control-plane certificates', pattern: 'kube_control_plane' },
  { name: 'Join workers, label them and install the network plugin', pattern: 'kube_node' },
  RESOLVER,
];

const UPGRADE: Play[] = [
  DOWNLOAD,
  { name: 'Prepare hosts and download', pattern: ALL_NODES },
  { name: 'Upgrade the runtime outside the cluster', pattern: 'etcd:calico_rr:!k8s_cluster' },
  PICK_ETCD_CLIENTS,
  ETCD,
  { name: 'Drain and upgrade control planes, one at a time', pattern: 'kube_control_plane' },
  { name: 'Upgrade the network plugin', pattern: 'kube_control_plane:calico_rr:kube_node' },
  { name: 'Drain and upgrade workers', pattern: 'kube_node:calico_rr:!kube_control_plane' },
  WINDOWS,
  REFLECTORS,
  APPS,
  RESOLVER,
];

function removalPlays(wipes: boolean): Play[] {
  const confirm: Play = { name: 'Confirm the removal', pattern: NODE, part: 'no-login' };
  const remove: Play = wipes
    ? { name: 'Drain, remove the etcd member and wipe', pattern: NODE }
    : { name: 'Drain and remove the etcd member', pattern: NODE, part: 'no-login' };
  const deletion: Play = { name: 'Delete the Node', pattern: NODE, part: 'no-login' };
  return [...BOILERPLATE, confirm, ...(wipes ? FACTS : []), remove, deletion];
}

/** The playbook's plays in order. Neighbouring plays that only prepare are told as one. */
export function playsOf(
  playbook: Playbook,
  release: Release,
  { wipes }: { wipes: boolean },
): Play[] {
  const opening = [...BOILERPLATE, ...FACTS];
  switch (playbook) {
    case 'boilerplate':
      return BOILERPLATE;
    case 'facts':
      return release.behaviour.factsPlaybookValidates ? opening : FACTS;
    case 'cluster':
      return [...opening, ...CLUSTER];
    case 'scale':
      return [
        ...opening,
        ...(release.behaviour.scaleSharesEtcdPlays ? [PICK_ETCD_CLIENTS] : []),
        ...SCALE,
      ];
    case 'upgrade':
      return [...opening, ...UPGRADE];
    case 'remove-node':
      return removalPlays(wipes);
    case 'reset':
      return [
        ...opening,
        { name: 'Wipe Kubernetes and etcd', pattern: 'etcd:k8s_cluster:calico_rr' },
      ];
    case 'recover':
      return [
        ...BOILERPLATE,
        { name: 'Recover etcd', pattern: 'etcd[0]' },
        { name: 'Delete the broken control planes', pattern: FIRST },
        ...FACTS,
        ...CLUSTER,
        { name: 'Rewrite --etcd-servers', pattern: 'kube_control_plane' },
      ];
  }
}
