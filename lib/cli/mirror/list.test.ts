import { expect, test } from 'vitest';
import { hex, SMALL_CHECKOUT } from '@/test/mirror/checkout';
import { quorate, workplace } from '@/test/mirror/command-line';
import { writeFiles } from '@/test/runner/files';
import { ENCRYPTED_FILE, ENCRYPTED_VALUE, SMALL_CLUSTER } from '@/test/variables';

const ADD_W3 =
  'title: w3\noperations: [add: { host: w3, roles: [worker], vars: { ip: 198.51.100.3 } }]';

async function listWith(settings = '', flags: string[] = [], files = {}) {
  const { at } = workplace();
  writeFiles(at('kubespray'), SMALL_CHECKOUT);
  writeFiles(at('.'), {
    'prod/hosts.ini': SMALL_CLUSTER,
    'prod/group_vars/all/all.yml': settings,
    'change.yml': ADD_W3,
    ...files,
  });
  const words = flags.map((flag) => (flag.startsWith('./') ? at(flag) : flag));
  const ran = await quorate(
    'mirror',
    'list',
    at('prod/hosts.ini'),
    '--kubespray-dir',
    at('kubespray'),
    '--json',
    ...words,
  );
  const list = ran.status === 0 ? JSON.parse(ran.stdout) : { files: [], images: [] };
  const hostsOf = (key, items) =>
    Object.fromEntries(items.map((one) => [one[key], one.hosts.join(' ')]));
  return { ...ran, ...list, urls: hostsOf('url', list.files), names: hostsOf('name', list.images) };
}

const CHANGE = ['--change', './change.yml'];

test('a cluster takes each download on the hosts of its groups, with kubeadm’s images', async () => {
  const { files, names, assumptions } = await listWith();
  expect(files).toEqual([
    {
      url: 'https://dl.k8s.io/v1.34.3/amd64/kubelet',
      checksum: `sha256:${hex('a')}`,
      hosts: ['cp1', 'w1', 'w2'],
    },
    { url: 'https://github.com/crds.yaml', checksum: `sha256:${hex('d')}`, hosts: ['cp1'] },
    { url: 'https://github.com/etcd.tar.gz', checksum: `sha256:${hex('e')}`, hosts: ['cp1'] },
  ]);
  expect(Object.keys(names)).toEqual(
    ['apiserver', 'controller-manager', 'proxy', 'scheduler']
      .map((program) => `registry.k8s.io/kube-${program}:v1.34.3`)
      .concat('registry.k8s.io/pause:3.10'),
  );
  expect(assumptions).toEqual(['The architecture of cp1, w1 and w2 is amd64.']);
});

test('a worker’s join takes only what a worker needs, and a removal nothing', async () => {
  const { urls, names } = await listWith('', CHANGE);
  expect(urls).toEqual({ 'https://dl.k8s.io/v1.34.3/amd64/kubelet': 'w3' });
  expect(names).toEqual({
    'registry.k8s.io/kube-proxy:v1.34.3': 'w3',
    'registry.k8s.io/pause:3.10': 'w3',
  });
  const removal = { 'change.yml': 'title: w2\noperations: [remove: { host: w2 }]' };
  expect(await listWith('', CHANGE, removal)).toMatchObject({ status: 0, files: [], images: [] });
});

test.each([
  'via: checkout',
  'playbooks: { scale: site/grow.yml }',
  'via: container\nimage: example.com/kubespray:v2.30.0',
])('a join under the profile %j follows its extra variables', async (profile) => {
  const files = {
    'team/profile.yml': `${profile}\nextraVars: [site.yml]`,
    'team/site.yml': 'addon_enabled: true',
  };
  const { names, stderr } = await listWith(
    '',
    [...CHANGE, '--profile', './team/profile.yml'],
    files,
  );
  expect(names['example.com/addon:v1'], stderr).toBe('w3');
});

test('an upgrade takes the new version only', async () => {
  const files = { 'change.yml': 'title: up\noperations: [upgrade: { kubeVersion: 1.34.3 }]' };
  const { urls, stderr } = await listWith('kube_version: 1.33.7', CHANGE, files);
  expect(
    Object.keys(urls).filter((url) => url.endsWith('kubelet')),
    stderr,
  ).toEqual(['https://dl.k8s.io/v1.34.3/amd64/kubelet']);
});

test('the host that downloads for the others takes everything that is enabled', async () => {
  const { names } = await listWith('download_run_once: true\naddon_enabled: true', CHANGE);
  expect(names['example.com/addon:v1']).toBe('cp1 w3');
  expect(names['registry.k8s.io/kube-apiserver:v1.34.3']).toBe('cp1');
});

test.each([
  ['an option', ['--arch', 'amd64', '--arch', 'w2=arm64'], {}],
  ['the inventory', [], { 'prod/host_vars/w2.yml': 'image_arch: arm64' }],
  [
    'gathered facts',
    ['--facts', './facts'],
    { 'facts/w2': '{"ansible_facts": {"ansible_architecture": "aarch64"}}' },
  ],
])('%s can give a host another architecture', async (_, flags, more) => {
  const { files, images } = await listWith('', flags, more);
  expect(files.slice(0, 2)).toMatchObject([
    { checksum: `sha256:${hex('a')}`, hosts: ['cp1', 'w1'] },
    {
      url: 'https://dl.k8s.io/v1.34.3/arm64/kubelet',
      checksum: `sha256:${hex('b')}`,
      hosts: ['w2'],
    },
  ]);
  expect(images.at(-1).platforms).toEqual(['linux/amd64', 'linux/arm64']);
});

test('roles fetch the runtime’s tools and etcdctl whatever the download’s groups and kind', async () => {
  const { files, names } = await listWith('container_manager: crio\netcd_deployment_type: kubeadm');
  expect(files.slice(2)).toEqual([
    { url: 'https://github.com/etcd.tar.gz', checksum: `sha256:${hex('e')}`, hosts: ['cp1'] },
    {
      url: 'https://github.com/skopeo',
      checksum: `sha256:${hex('c')}`,
      hosts: ['cp1', 'w1', 'w2'],
    },
  ]);
  expect(names['quay.io/coreos/etcd:v3.5.1']).toBe('cp1 w1 w2');
});

test('packages follow the operating system, and are named where that is not known', async () => {
  const known = await listWith('', ['--os', 'debian-12', '--os', 'cp1=rocky-9']);
  expect(known.packages).toEqual([
    { name: 'apparmor', hosts: ['w1', 'w2'] },
    { name: 'curl', hosts: ['cp1', 'w1', 'w2'] },
    { name: 'nss', hosts: ['cp1'] },
  ]);
  const { unknown } = await listWith('', CHANGE);
  expect(unknown).toMatchObject([{ kind: 'package', name: 'apparmor' }]);
});

test('what cannot be worked out is named, and the rest is still listed', async () => {
  const settings = `kube_version: 1.34.9\naddon_enabled: "{{ lookup('env', 'X') }}"\nargocd_enabled: true`;
  const secret = { 'prod/group_vars/all/vault.yml': ENCRYPTED_FILE };
  const { files, unknown, stderr } = await listWith(settings, ['--os', 'debian-12'], secret);
  expect(files[0]).toMatchObject({
    url: 'https://dl.k8s.io/v1.34.9/amd64/kubelet',
    checksum: null,
  });
  expect(unknown).toMatchObject([
    { kind: 'add-on', name: 'Argo CD' },
    { kind: 'checksum', name: 'kubelet', reason: 'kubelet_checksums has none for 1.34.9 on amd64' },
    { kind: 'download', name: 'addon', hosts: ['w1', 'w2'] },
  ]);
  expect(stderr).toContain('vault.yml, which is encrypted, changes no download');
});

test('a moved item says where the hosts ask, and what that mirrors', async () => {
  const settings = `
kubelet_download_url: http://files.site/kubelet
kube_image_repo: registry.site/k8s
containerd_registries_mirrors:
  - { prefix: registry.site, mirrors: [{ host: "http://192.0.2.5:5000" }] }`;
  const { files, images } = await listWith(settings, CHANGE);
  expect(files).toMatchObject([
    {
      url: 'http://files.site/kubelet',
      upstream: 'https://dl.k8s.io/v1.34.3/amd64/kubelet',
      variable: 'kubelet_download_url',
    },
  ]);
  expect(images[1]).toMatchObject({
    name: 'registry.site/k8s/pause:3.10',
    upstream: 'registry.k8s.io/pause:3.10',
    endpoints: ['http://192.0.2.5:5000/v2/k8s/pause'],
  });
});

test.each(['Zq7hunter2', ENCRYPTED_VALUE])(
  'a URL’s password stays out of the list',
  async (value) => {
    const settings = `dl_k8s_io_url: "https://me:{{ files_password }}@files.site"\nfiles_password: ${value}`;
    const { files, stdout, stderr } = await listWith(settings, CHANGE);
    expect(files).toMatchObject([
      { url: 'https://files.site/v1.34.3/amd64/kubelet', needsLogin: true },
    ]);
    expect(stdout + stderr).not.toContain('hunter');
  },
);

test.each([
  [['--arch', 'sparc'], 'sparc is not a known architecture'],
  [['--arch', 'gpu=arm64'], 'gpu matches no host'],
  [['--os', 'debian'], 'such as debian-12'],
  [['--kubespray', 'v2.29.0'], 'this is v2.30.0, not v2.29.0'],
  [['--kubespray-dir', './prod'], 'Name the root of a Kubespray checkout'],
])('%s is refused', async (flags, cause) => {
  expect(await listWith('', flags)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
