import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { add, hostsIni, replace } from '@/test/plans';
import { layoutOf, planOn } from '@/test/proof/scenario';
import { openNamespace } from './support/network-namespace';
import { needProgram } from './support/programs';
import { IPV6_ONLY, MIRRORS, NO_ADDRESS } from './support/shell-plans';

// Keeps each ConfigMap in a file, as `get … -o yaml` prints it.
const KUBECTL = `#!/bin/sh
case "$*" in
  *' get configmap '*) cat "$HOME/configmap" ;;
  *' replace -f -') cat > "$HOME/replaced" ;;
  *' rollout '*) ;;
  *) exit 1 ;;
esac`;

/** A stand-in for a host: the absolute paths in a command lead into a scratch folder. */
async function openHost(context, settings, operations) {
  const namespace = await openNamespace(context);
  const { folder } = namespace;
  const write = (path, text) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  };
  write('bin/kubectl', KUBECTL);
  write('bin/systemctl', '#!/bin/sh\necho "$@" > "$HOME/systemctl"');
  write('root/.keep', '');
  write('inventory/prod/hosts.ini', hostsIni({ workers: ['w3'] }));
  write('inventory/prod/group_vars/all.yml', 'ansible_connection: local');

  const vars = { ...settings.vars, bin_dir: join(folder, 'bin') };
  const plan = planOn(layoutOf({ ...settings, vars }), operations);
  const run = (id) => {
    const { command } = plan.steps.find((step) => step.id === id);
    const path = [join(folder, 'bin'), process.env.PATH];
    if (command.startsWith('ansible '))
      path.push(dirname(needProgram(context, 'ansible', 'ansible-core')));
    const rooted = command.replace(/(?<=[ "])\/(etc|var|run|root)\//g, `${folder}/$1/`);
    return namespace.run(['sh', '-c', rooted], { env: { PATH: path.join(':') } });
  };
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  return { ...namespace, write, read, run };
}

const kubeconfig = (server) => `apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: TFMwdExTMUNSVWRK
    server: https://${server}
  name: ""
kind: Config
`;

const configMap = (key, text) =>
  `apiVersion: v1\ndata:\n  ${key}: |\n${text.replace(/^(?=.)/gm, '    ')}kind: ConfigMap\n`;

const clusterConfiguration = (endpoint) => `apiServer:
  certSANs:
  - 192.0.2.11
  - 192.0.2.111
controlPlaneEndpoint: ${endpoint}
etcd:
  external:
    endpoints:
    - https://192.0.2.11:2379
`;

const manifest = (...hosts) => `spec:
  containers:
  - command:
    - kube-apiserver
    - --advertise-address=192.0.2.12
    - --etcd-keyfile=/etc/ssl/etcd/ssl/node-cp2-key.pem
    - --etcd-servers=${hosts.map((host) => `https://192.0.2.${host}:2379`).join(',')}
    - --etcd-servers-overrides=/events#${hosts.map((host) => `https://192.0.2.${host}:2383`).join(';')}
    - --secure-port=6443
`;

const REPLACE_FIRST = [replace('cp1', 'cp4')];

test.for([
  ['repoint:cluster-info:cp1', kubeconfig, '192.0.2.11:6443', '192.0.2.12:6443'],
  ['repoint:cluster-info:cp1', kubeconfig, '192.0.2.111:6443', '192.0.2.111:6443'],
  ['repoint:cluster-info:cp1', kubeconfig, 'api.example.com:6443', 'api.example.com:6443'],
  ['repoint:kubeadm-config:cp1', clusterConfiguration, '192.0.2.11:6443', '192.0.2.12:6443'],
  ['repoint:kubeadm-config:cp1', clusterConfiguration, '"192.0.2.11:6443"', '"192.0.2.12:6443"'],
])(
  'real sed in %s changes only what it should (case %#)',
  async ([id, text, from, to], context) => {
    const host = await openHost(context, {}, REPLACE_FIRST);
    host.write('configmap', configMap('config', text(from)));
    expect(await host.run(id)).toEqual({ ok: true, output: '' });
    expect(host.read('replaced')).toBe(configMap('config', text(to)));
  },
);

test('with no address in the inventory, sed takes it from the manifest or stops', async (context) => {
  const hostVars = { cp1: NO_ADDRESS, cp2: NO_ADDRESS };
  const host = await openHost(context, { hostVars }, REPLACE_FIRST);
  host.write('configmap', configMap('config', clusterConfiguration('192.0.2.11:6443')));
  host.write('etc/kubernetes/manifests/kube-apiserver.yaml', 'spec: {}');
  expect((await host.run('repoint:kubeadm-config:cp1')).ok).toBe(false);
  host.write('etc/kubernetes/manifests/kube-apiserver.yaml', manifest(11, 12, 13));
  expect(await host.run('repoint:kubeadm-config:cp1')).toEqual({ ok: true, output: '' });
  expect(host.read('replaced')).toBe(configMap('config', clusterConfiguration('192.0.2.12:6443')));
});

test('real sed repoints an IPv6 address', async (context) => {
  const host = await openHost(context, IPV6_ONLY, [
    replace('cp1', 'cp4', { vars: { ip6: '2001:db8::2:14' } }),
  ]);
  host.write('configmap', configMap('config', clusterConfiguration("'[2001:db8::2:11]:6443'")));
  expect(await host.run('repoint:kubeadm-config:cp1')).toEqual({ ok: true, output: '' });
  expect(host.read('replaced')).toBe(
    configMap('config', clusterConfiguration("'[2001:db8::2:12]:6443'")),
  );
});

test('real sed rewrites both etcd lists in the manifest, and keeps a copy', async (context) => {
  const host = await openHost(context, { tag: 'v2.26.1', events: true }, REPLACE_FIRST);
  const path = 'etc/kubernetes/manifests/kube-apiserver.yaml';
  expect((await host.run('etcd-servers:cp2')).ok).toBe(false);
  host.write(path, manifest(11, 12, 13));
  expect(await host.run('etcd-servers:cp2')).toEqual({ ok: true, output: '' });
  expect(host.read(path)).toBe(manifest(12, 13, 14));
  expect(host.read('root/kube-apiserver.yaml.before')).toBe(manifest(11, 12, 13));
});

test('real Ansible repoints a kubelet and restarts it, or fails', async (context) => {
  const host = await openHost(context, { access: 'none' }, REPLACE_FIRST);
  expect((await host.run('repoint:kubelet:cp1')).ok).toBe(false);
  host.write('etc/kubernetes/kubelet.conf', kubeconfig('192.0.2.11:6443'));
  expect(await host.run('repoint:kubelet:cp1')).toMatchObject({ ok: true });
  expect(host.read('etc/kubernetes/kubelet.conf')).toBe(kubeconfig('192.0.2.12:6443'));
  expect(host.read('systemctl')).toBe('restart kubelet\n');
});

test.for([
  [
    'nginx',
    (n) => `    server 192.0.2.${n}:6443;`,
    '    listen        127.0.0.1:6443;',
    'etc/nginx/nginx.conf',
  ],
  [
    'haproxy',
    (n) => `  server cp${n} 192.0.2.${n}:6443 check`,
    '  bind 127.0.0.1:6443',
    'etc/haproxy/haproxy.cfg',
  ],
])(
  'the check of %s passes on the right backends only',
  async ([type, line, listen, path], context) => {
    const host = await openHost(
      context,
      { vars: { loadbalancer_apiserver_type: type } },
      REPLACE_FIRST,
    );
    const passes = async (...backends) => {
      host.write(path, `${[...backends.map(line), listen].join('\n')}\n`);
      return (await host.run('proxies')).output.endsWith('every proxy is current\n');
    };
    expect(await passes(12, 13, 14)).toBe(true);
    expect(await passes(11, 12, 13, 14)).toBe(false);
    expect(await passes(12, 13, 114)).toBe(false);
  },
);

test('the check of a new host wants its address, systemd and no earlier install', async (context) => {
  const host = await openHost(context, {}, [add('w3')]);
  const passes = async () => (await host.run('fit:w3')).output.endsWith('are fit to join\n');
  host.write('run/systemd/system/.keep', '');
  await host.addAddress('198.51.100.33');
  expect(await passes()).toBe(false);
  await host.addAddress('198.51.100.3');
  expect(await passes()).toBe(true);
  host.write('var/lib/kubelet/config.yaml', '');
  expect(await passes()).toBe(false);
  for (const path of ['var', 'run']) rmSync(join(host.folder, path), { recursive: true });
  expect(await passes()).toBe(false);
});

test('the check of a new member wants an operating system that Kubespray supports', async (context) => {
  const host = await openHost(context, { dedicated: true }, [replace('e3', 'e4')]);
  host.write('inventory/prod/hosts.ini', hostsIni({ etcd: ['e4'] }));
  host.write('run/systemd/system/.keep', '');
  await host.addAddress('192.0.2.34');
  const passes = async (release) => {
    host.write('etc/os-release', release);
    return (await host.run('fit:e4')).output.endsWith('are fit to join\n');
  };
  expect(await passes('NAME="Rocky Linux"\nID="rocky"\n')).toBe(true);
  expect(await passes('ID=ubuntu\nID_LIKE=debian\n')).toBe(true);
  expect(await passes('ID=linuxmint\nID_LIKE=ubuntu\n')).toBe(false);
});

test('real sed points admin.conf at the host’s own API server', async (context) => {
  const host = await openHost(context, { tag: 'v2.31.0' }, REPLACE_FIRST);
  host.write('etc/kubernetes/admin.conf', kubeconfig('192.0.2.11:6443'));
  expect(await host.run('repoint:admin.conf:cp1')).toEqual({ ok: true, output: '' });
  expect(host.read('etc/kubernetes/admin.conf')).toBe(kubeconfig('127.0.0.1:6443'));
});

test('the check of the mirrors passes only while they answer', async (context) => {
  needProgram(context, 'curl');
  const host = await openHost(context, { vars: MIRRORS }, [add('w3')]);
  const passes = async () => (await host.run('mirrors:w3')).output.endsWith('mirror answers\n');
  expect(await passes()).toBe(false);
  const serve = `http.createServer((_, reply) => {
    reply.statusCode = Number(fs.readFileSync(process.argv[1], 'utf8'));
    reply.end();
  }).listen(8080, '127.0.0.1', console.log)`;
  const statusFile = join(host.folder, 'status');
  await once(host.start([process.execPath, '-e', serve, statusFile]).stdout, 'data');
  for (const status of [200, 401, 403, 404, 500]) {
    writeFileSync(statusFile, String(status));
    expect(await passes(), String(status)).toBe(status === 200);
  }
});

test('the check of the mirrors fails on a certificate that the host does not trust', async (context) => {
  needProgram(context, 'curl');
  const openssl = needProgram(context, 'openssl');
  for (const validates of [true, false]) {
    const files_repo = 'https://127.0.0.1:8443/files';
    const vars = { ...MIRRORS, files_repo, download_validate_certs: validates };
    const host = await openHost(context, { vars }, [add('w3')]);
    const pem = join(host.folder, 'mirror.pem');
    const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=lab';
    await host.must([openssl, ...request.split(' '), '-out', pem, '-keyout', pem]);
    const serve = `const pem = fs.readFileSync(process.argv[1]);
      https.createServer({ key: pem, cert: pem }, (_, reply) => reply.end()).listen(8443, '127.0.0.1', console.log)`;
    await once(host.start([process.execPath, '-e', serve, pem]).stdout, 'data');
    expect((await host.run('mirrors:w3')).output.endsWith('mirror answers\n')).toBe(!validates);
  }
});
