// Plans a small change with the built command line, and saves the code that V8 compiled for it.
// Usage: node scripts/warm-cli.js CLI_FILE
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const FILES = {
  'hosts.ini': `[kube_control_plane]
cp1 ip=192.0.2.11
cp2 ip=192.0.2.12
cp3 ip=192.0.2.13
[etcd:children]
kube_control_plane
[kube_node]
w1 ip=192.0.2.21
`,
  'group_vars/all.yml': 'kube_version: 1.34.3\n',
  'change.yml': `title: Replace two hosts
operations:
  - replace: { host: cp3, with: cp4, vars: { ip: 192.0.2.14 } }
  - replace: { host: w1, with: w2, vars: { ip: 192.0.2.22 } }
`,
};

const { main, saveCodeCache } = await import(pathToFileURL(process.argv[2]).href);
const folder = mkdtempSync(join(tmpdir(), 'quorate-build-'));
try {
  mkdirSync(join(folder, 'group_vars'));
  for (const [path, text] of Object.entries(FILES)) writeFileSync(join(folder, path), text);
  const change = ['--change', join(folder, 'change.yml')];
  await main(['plan', join(folder, 'hosts.ini'), '--kubespray', 'v2.30.0', ...change, '--json']);
  saveCodeCache();
} finally {
  rmSync(folder, { recursive: true });
}
