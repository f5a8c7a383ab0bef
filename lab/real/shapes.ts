// The clusters that scenarios start from, and their inventories.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { addressOf, CONTROLLER, TOOLS } from './machines';

interface Versions {
  /** The newest that conda-forge has of the tag's own minor, or else of the one before. */
  kubernetes: string;
  /** The tag of ansible-core to take from a checkout, where the packaged 2.17 does not suit. */
  ansible?: string;
  /** Up to v2.27, versions have a leading v and checksums do not name their algorithm. */
  oldSpelling?: boolean;
}

export const VERSIONS: Record<string, Versions> = {
  'v2.27.1': { kubernetes: '1.31.4', ansible: 'v2.16.12', oldSpelling: true },
  'v2.28.1': { kubernetes: '1.32.3', ansible: 'v2.16.12' },
  'v2.29.1': { kubernetes: '1.33.4' },
  'v2.30.0': { kubernetes: '1.34.3' },
  'v2.31.0': { kubernetes: '1.34.3', ansible: 'v2.18.0rc1' },
};

export interface Layout {
  controlPlanes: string[];
  etcd: string[];
  workers: string[];
}

export interface Shape extends Layout {
  tag: string;
  vars?: Record<string, unknown>;
  /** Options for the install alone, so that plans have to find out that they need them. */
  installWith?: string;
}

const KUBERNETES_PROGRAMS = ['kubelet', 'kubectl', 'kubeadm'];
const THREE = ['cp1', 'cp2', 'cp3'];
export const STACKED: Shape = {
  tag: 'v2.30.0',
  controlPlanes: THREE,
  etcd: THREE,
  workers: ['w1'],
};
export const BALANCER = { address: addressOf(CONTROLLER), port: 6443 };

export const SHAPES: Record<string, Shape> = {
  stacked: STACKED,
  'dedicated-etcd': { ...STACKED, controlPlanes: ['cp1', 'cp2'], etcd: ['e1', 'e2', 'e3'] },
  'kubeadm-etcd': { ...STACKED, vars: { etcd_deployment_type: 'kubeadm' } },
  'events-cluster': { ...STACKED, vars: { etcd_events_cluster_enabled: true } },
  'external-balancer': { ...STACKED, vars: { loadbalancer_apiserver: BALANCER } },
  'no-proxy': {
    ...STACKED,
    vars: { loadbalancer_apiserver_localhost: false },
    installWith: '-e apiserver_loadbalancer_domain_name=localhost',
  },
  'v2.27.1': { ...STACKED, tag: 'v2.27.1' },
  'v2.28.1': { ...STACKED, tag: 'v2.28.1' },
  'v2.29.1': { ...STACKED, tag: 'v2.29.1' },
  'v2.31.0': { ...STACKED, tag: 'v2.31.0' },
};

export function hostsOf({ controlPlanes, etcd, workers }: Layout): string[] {
  return [...new Set([...controlPlanes, ...etcd, ...workers])];
}

export function hostsFile(layout: Layout): string {
  const described = hostsOf(layout).map(
    (host) => `${host} ansible_host=${addressOf(host)} ip=${addressOf(host)}`,
  );
  const groups = {
    all: described,
    kube_control_plane: layout.controlPlanes,
    etcd: layout.etcd,
    kube_node: layout.workers,
  };
  return Object.entries(groups)
    .map(([group, lines]) => [`[${group}]`, ...lines, ''].join('\n'))
    .join('\n');
}

function checksumOf(file: string): string {
  return createHash('sha256')
    .update(readFileSync(join(TOOLS, 'served/files', file)))
    .digest('hex');
}

/** For an upgrade: the same settings, with Kubernetes' own following `kube_version`. */
export function downloadsOfBoth(from: Shape, to: Shape): string {
  const versions = [from, to].map(({ tag }) => VERSIONS[tag]!.kubernetes);
  const variables: Record<string, unknown> = downloadVariables(VERSIONS[from.tag]!);
  for (const name of KUBERNETES_PROGRAMS) {
    const sums = versions.map((version) => [version, `sha256:${checksumOf(`${version}/${name}`)}`]);
    variables[`${name}_download_url`] = `{{ files_repo }}/{{ kube_version }}/${name}`;
    variables[`lab_${name}_checksums`] = Object.fromEntries(sums);
    variables[`${name}_binary_checksum`] = `{{ lab_${name}_checksums[kube_version] }}`;
  }
  return stringify(variables);
}

/** Kubespray's own offline settings, with the checksums of what the lab serves. */
function downloadVariables({ kubernetes, oldSpelling }: Versions): Record<string, string> {
  const v = oldSpelling ? 'v' : '';
  const variables: Record<string, string> = {
    kube_version: v + kubernetes,
    etcd_version: `${v}3.5.16`,
    runc_version: `${v}1.1.15`,
    cni_version: `${v}1.1.1`,
    containerd_version: '1.7.24',
  };
  const files = [
    ...KUBERNETES_PROGRAMS.map((name) => `${kubernetes}/${name}`),
    ...['runc', 'etcd', 'cni', 'crictl', 'nerdctl', 'containerd'],
  ];
  for (const file of files) {
    const name = file.split('/').at(-1)!;
    const kind = name === 'nerdctl' || name === 'containerd' ? 'archive' : 'binary';
    const checksum = checksumOf(file);
    variables[`${name}_download_url`] = `{{ files_repo }}/${file}`;
    variables[`${name}_${kind}_checksum`] = oldSpelling ? checksum : `sha256:${checksum}`;
  }
  return variables;
}

export function inventoryFiles(shape: Shape): Record<string, string> {
  const files: Record<string, string> = {
    'hosts.ini': hostsFile(shape),
    'group_vars/all/lab.yml': readFileSync(join(import.meta.dirname, 'node/lab.yml'), 'utf8'),
    'group_vars/all/downloads.yml': stringify(downloadVariables(VERSIONS[shape.tag]!)),
  };
  if (shape.vars) files['group_vars/all/shape.yml'] = stringify(shape.vars);
  return files;
}
