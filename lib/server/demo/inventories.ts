// Made-up clusters, on addresses reserved for documentation.
import type { MadeUpMachine } from './output';

export interface DemoCluster {
  name: string;
  tag: string;
  /** The hosts file comes first. */
  files: Record<string, string>;
  /** How its machines differ from the inventory. Without this, the cluster has no evidence. */
  faults?: (Partial<MadeUpMachine> & { name: string })[];
}

const numbered = (count: number, line: (n: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');
const twoDigits = (n: number): string => String(n).padStart(2, '0');
const iniHost = (name: string, address: string): string =>
  `${name} ansible_host=${address} ip=${address}`;
const yamlHost = (name: string, address: string): string =>
  `    ${name}:\n      ansible_host: ${address}\n      ip: ${address}`;

const clusterVariables = (version: string, plugin: string): string => `---
kube_version: ${version}
kube_network_plugin: ${plugin}
kube_pods_subnet: 10.233.64.0/18
kube_service_addresses: 10.233.0.0/18
`;

export const PRODUCTION: DemoCluster = {
  name: 'production',
  tag: 'v2.30.0',
  faults: [],
  files: {
    'inventory.ini': `# Control plane and etcd share three machines, one in each rack.
[kube_control_plane]
${numbered(3, (n) => `${iniHost(`cp${n}`, `192.0.2.${10 + n}`)} etcd_member_name=etcd${n}`)}

[etcd:children]
kube_control_plane

[general]
${numbered(24, (n) => iniHost(`w${twoDigits(n)}`, `192.0.2.${50 + n}`))}

[gpu]
${numbered(4, (n) => iniHost(`gpu${twoDigits(n)}`, `192.0.2.${100 + n}`))}

[kube_node:children]
general
gpu
`,
    'group_vars/all/all.yml': `---
ansible_user: deploy
ansible_become_password: made-up-for-the-demo
etcd_deployment_type: host
`,
    'group_vars/k8s_cluster/k8s-cluster.yml': clusterVariables('1.33.7', 'cilium'),
    'group_vars/gpu.yml': '---\nnode_taints:\n  - nvidia.com/gpu=present:NoSchedule\n',
  },
};

export const STAGING: DemoCluster = {
  name: 'staging',
  tag: 'v2.29.1',
  faults: [],
  files: {
    'hosts.yaml': `all:
  hosts:
${numbered(3, (n) => yamlHost(`cp${n}`, `198.51.100.${10 + n}`))}
${numbered(4, (n) => yamlHost(`w${n}`, `198.51.100.${20 + n}`))}
  children:
    kube_control_plane:
      hosts:
${numbered(3, (n) => `        cp${n}:`)}
    etcd:
      hosts:
${numbered(3, (n) => `        cp${n}:`)}
    kube_node:
      hosts:
${numbered(4, (n) => `        w${n}:`)}
`,
    'group_vars/k8s_cluster/k8s-cluster.yml': clusterVariables('1.32.8', 'calico'),
  },
};

export const EDGE: DemoCluster = {
  name: 'edge',
  tag: 'v2.30.0',
  files: {
    'inventory.ini': `[kube_control_plane]
${iniHost('cp1', '203.0.113.11')}

[etcd:children]
kube_control_plane

[kube_node]
${numbered(2, (n) => iniHost(`w${n}`, `203.0.113.${20 + n}`))}
`,
    'group_vars/k8s_cluster/k8s-cluster.yml': clusterVariables('1.33.7', 'calico'),
  },
};

function threeAndWorkers(network: string, first: number, workers: number): DemoCluster['files'] {
  return {
    'inventory.ini': `[kube_control_plane]
${numbered(3, (n) => `${iniHost(`cp${n}`, `${network}.${first + n}`)} etcd_member_name=etcd${n}`)}

[etcd:children]
kube_control_plane

[kube_node]
${numbered(workers, (n) => iniHost(`w${n}`, `${network}.${first + 10 + n}`))}
`,
    'group_vars/k8s_cluster/k8s-cluster.yml': clusterVariables('1.33.7', 'calico'),
  };
}

export const PAYMENTS: DemoCluster = {
  name: 'payments',
  tag: 'v2.30.0',
  files: threeAndWorkers('198.51.100', 110, 5),
  faults: [{ name: 'cp1', down: true }],
};

export const ANALYTICS: DemoCluster = {
  name: 'analytics',
  tag: 'v2.30.0',
  files: threeAndWorkers('203.0.113', 110, 6),
  faults: [
    { name: 'w4', node: 'w4.example.com' },
    { name: 'w6', node: null },
  ],
};

export const DEMO_CLUSTERS = [PRODUCTION, STAGING, EDGE, PAYMENTS, ANALYTICS];
