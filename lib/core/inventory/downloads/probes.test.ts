import { expect, test } from 'vitest';
import { CLUSTER_GROUP, SMALL_CLUSTER, viewOf } from '@/test/variables';
import { clusterOfView } from '../cluster';
import { findRelease, RELEASES } from '../releases';
import { ARCHITECTURE, probesOf } from './probes';

const probesWith = (settings: string, hosts = ['w1'], tag = 'v2.30.0') =>
  probesOf(
    clusterOfView(
      viewOf({ 'hosts.ini': SMALL_CLUSTER + CLUSTER_GROUP, 'group_vars/all.yml': settings }, tag),
      findRelease(tag),
    ),
    hosts,
  );

const MIRRORED = `
files_repo: http://me:hunter2@files.example.com:8080/repo
github_url: "{{ files_repo }}/github.com"
dl_k8s_io_url: "{{ files_repo }}/dl.k8s.io"
kube_image_repo: registry.example.com:5000/k8s`;

test('a cluster that only avoids one public registry is not air-gapped', () => {
  expect(probesWith('docker_image_repo: cache.example.com')).toEqual([]);
});

test('each mirror is asked for all that comes from it, without credentials', () => {
  const [{ probes }] = probesWith(MIRRORED);
  expect(probes).toMatchObject([
    { origin: 'http://files.example.com:8080', needsLogin: true },
    {
      origin: 'https://registry.example.com:5000',
      needsLogin: false,
      paths: [
        '/v2/k8s/coredns/coredns/manifests/v1.12.1',
        '/v2/k8s/dns/k8s-dns-node-cache/manifests/1.25.0',
        '/v2/k8s/kube-proxy/manifests/v1.34.3',
        '/v2/k8s/pause/manifests/3.10.1',
      ],
    },
  ]);
  expect(probes[0].paths).toHaveLength(8);
  expect(probes[0].paths).toContain(
    `/repo/dl.k8s.io/release/v1.34.3/bin/linux/${ARCHITECTURE}/kubelet`,
  );
});

test.each(RELEASES.map(({ tag }) => tag))(
  'with %s, every download of each role is worked out',
  (tag) => {
    expect(probesWith(MIRRORED, ['cp1', 'w1', 'w2'], tag)).toMatchObject([
      { hosts: ['cp1'], unasked: [] },
      { hosts: ['w1', 'w2'], unasked: [] },
    ]);
  },
);

test("the runtime's own mirror of a registry is the one to ask", () => {
  const settings = `
registry_host: registry.example.com
kube_image_repo: "{{ registry_host }}"
containerd_registries_mirrors:
  - { prefix: "{{ registry_host }}", mirrors: [{ host: "http://192.0.2.5:5000" }] }`;
  expect(probesWith(settings)[0].probes).toMatchObject([{ origin: 'http://192.0.2.5:5000' }]);
});
