// Plans and checks a small cluster with the built command line, and saves the code that V8 compiled.
// Usage: node scripts/warm-cli.js CLI_FILE
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const workers = Array.from({ length: 200 }, (_, index) => `w${index + 1}`);
const described = ['cp1', 'cp2', 'cp3', ...workers].map(
  (host, index) => `${host} ansible_host=192.0.2.${index + 20} ip=192.0.2.${index + 20}`,
);

const FILES = {
  'hosts.ini': `[all]
${described.join('\n')}

[kube_control_plane]
cp[1:3]

[etcd]
cp1
cp2
cp3

[kube_node]
${workers.join('\n')}

[k8s_cluster:children]
kube_control_plane
kube_node
`,
  'group_vars/k8s_cluster/k8s-cluster.yml': `# As in Kubespray's sample.
kube_version: 1.34.3
kube_pods_subnet: 10.233.64.0/18
kube_config_dir: /etc/kubernetes
kube_cert_dir: "{{ kube_config_dir }}/ssl"
kube_apiserver_port: 6443
enable_nodelocaldns: true
supplementary_addresses_in_ssl_keys: [192.0.2.1]
`,
  'change.yml': `title: Replace two hosts
operations:
  - replace: { host: cp3, with: cp4, vars: { ansible_host: 192.0.2.14, ip: 192.0.2.14 } }
  - replace: { host: w1, with: w0, vars: { ansible_host: 192.0.2.15, ip: 192.0.2.15 } }
`,
};

const { main } = await import(pathToFileURL(process.argv[2]).href);
const folder = mkdtempSync(join(tmpdir(), 'quorate-build-'));
try {
  mkdirSync(join(folder, 'group_vars/k8s_cluster'), { recursive: true });
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
  const change = ['--change', join(folder, 'change.yml')];
  const cluster = [join(folder, 'hosts.ini'), '--kubespray', 'v2.30.0', '--json'];
  await main(['plan', ...cluster, ...change], { savesCache: true });
  await main(['check', ...cluster], { savesCache: true });
} finally {
  rmSync(folder, { recursive: true });
}
