// Workers for node.sh: a scratch root each, and a PATH that holds nothing that could leave it.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { packBundle } from '@/lib/core/carry';
import { packArchive } from '@/lib/core/carry/bundle/archive';
import { scratchFolder } from '../inventory-on-disk';
import { addressOf, clusterFiles, CONTROL_PLANES } from '../plans';
import { bundleRequest } from '../runner/controller';
import { writeFiles } from '../runner/files';

export const TOKEN = 'abcdef.0123456789abcdef';

const HARMLESS =
  `awk base64 cat chmod cp cut date dirname find grep gzip head ln ls mkdir mktemp mv od
  readlink rm sed sha256sum sort tail tar tee timeout tr xargs echo`.split(/\s+/);
const STOOD_IN =
  `apt-get curl dpkg-query groupadd hostnamectl id install ip modinfo modprobe swapoff
  systemctl umount uname useradd`.split(/\s+/);

export const consoleCluster = (layout = {}) => ({
  ...clusterFiles(layout),
  'quorate.yml': 'via: console\n',
});

const KUBEADM = `#!/bin/sh
echo "kubeadm $*" >>"$QUORATE_NODE_ROOT/../calls"
echo '    server: https://192.0.2.11:6443' >"$QUORATE_NODE_ROOT/etc/kubernetes/kubelet.conf"
`;
const programOf = (name) => (name === 'kubeadm' ? KUBEADM : `#!/bin/sh\n# ${name}\n`);
const archiveOf = (...paths) =>
  packArchive(
    paths.map((path) => ({ path, bytes: Buffer.from(programOf(path.split('/').at(-1))) })),
  );
const SINGLE = ['kubelet', 'kubeadm', 'runc', 'calicoctl'];
const DOWNLOADS = {
  ...Object.fromEntries(SINGLE.map((name) => [`downloads/${name}`, programOf(name)])),
  'downloads/containerd': archiveOf('bin/containerd', 'bin/ctr'),
  'downloads/crictl': archiveOf('crictl'),
  'downloads/nerdctl': archiveOf('nerdctl', 'containerd-rootless.sh'),
  'downloads/cni': archiveOf('bridge', 'loopback'),
};

const FRESH = {
  'etc/os-release': 'ID=debian\nVERSION_ID="13"\n',
  'etc/hostname': 'localhost\n',
  'etc/hosts': '127.0.0.1 localhost\n',
  'etc/resolv.conf': 'nameserver 192.0.2.53\n',
  'etc/fstab': '/dev/a / ext4 defaults 0 1\n/dev/b none swap sw 0 0\n',
  'proc/meminfo': 'MemTotal: 4000000 kB\n',
  'proc/swaps': 'Filename\n/dev/b partition\n',
  'proc/mounts': '',
  ...Object.fromEntries(
    `net/ipv4/ip_forward net/ipv4/ip_local_reserved_ports kernel/keys/root_maxbytes kernel/panic
    kernel/keys/root_maxkeys kernel/panic_on_oops vm/overcommit_memory vm/panic_on_oom`
      .split(/\s+/)
      .map((key) => [`proc/sys/${key}`, '0\n']),
  ),
};

/** w1, as Kubespray leaves a worker with Calico, which brings a loopback of its own. */
export const MADE_BY_KUBESPRAY = {
  'etc/kubernetes/kubelet.env': `A="--node-ip=${addressOf('w1')}"\nB="--hostname-override=w1"\n`,
  'etc/kubernetes/kubelet-config.yaml': `address: "${addressOf('w1')}"\nmaxPods: 110\n`,
  'etc/kubernetes/kubelet.conf': '    server: https://localhost:6443\n',
  'etc/kubernetes/ssl/ca.crt': 'the authority\n',
  'etc/kubernetes/manifests/nginx-proxy.yml': 'kind: Pod\n',
  'etc/nginx/nginx.conf': CONTROL_PLANES.map((one) => `server ${addressOf(one)}:6443;\n`).join(''),
  'etc/containerd/config.toml': 'version = 3\n',
  'etc/systemd/system/containerd.service': '[Unit]\n',
  'etc/systemd/system/kubelet.service': '[Unit]\n',
  'etc/resolv.conf': '# Ansible entries BEGIN\nnameserver 169.254.25.10\n',
  'opt/cni/bin/bridge': programOf('bridge'),
  'opt/cni/bin/loopback': 'from Calico',
  ...Object.fromEntries(
    [...SINGLE, 'containerd', 'ctr', 'crictl', 'nerdctl'].map((name) => [
      `usr/local/bin/${name}`,
      programOf(name),
    ]),
  ),
};

/** Unpacks the change's bundle, and gives machines on which its node.sh can be run. */
export function siteOf(change, bundle = packBundle(bundleRequest(change, consoleCluster())).bytes) {
  const site = scratchFolder();
  const bin = join(site, 'bin');
  mkdirSync(bin);
  execFileSync('tar', ['-xz', '--strip-components=1'], { cwd: site, input: bundle });
  for (const name of STOOD_IN) symlinkSync(resolve('test/console/stand-in'), join(bin, name));
  for (const name of HARMLESS) symlinkSync(`/usr/bin/${name}`, join(bin, name));

  return function machine(host, files = {}, packages = 'curl\n') {
    const root = join(site, host, 'root');
    const beside = { addresses: `inet ${addressOf(host)}/24`, packages, token: TOKEN, calls: '' };
    writeFiles(join(site, host), { ...beside, ...DOWNLOADS });
    writeFiles(root, { ...FRESH, ...files });
    for (const folder of ['root', 'var/tmp', 'run/systemd/system', 'etc/systemd/system'])
      mkdirSync(join(root, folder), { recursive: true });
    const read = (path) =>
      existsSync(join(root, path)) ? readFileSync(join(root, path), 'utf8') : null;
    return {
      root,
      read,
      write: (more) => writeFiles(root, more),
      run(words, input = '') {
        const env = { PATH: bin, QUORATE_NODE_ROOT: root };
        const argv = [join(site, 'node.sh'), ...words.split(' ')];
        const { stdout, stderr, status } = spawnSync('/bin/sh', argv, {
          env,
          input,
          encoding: 'utf8',
        });
        return { output: stdout + stderr, status };
      },
    };
  };
}
