import { expect, test } from 'vitest';
import { viewOf } from '@/test/variables';
import { findRelease } from '../releases';
import { mirrorProbes } from './mirrors';

const mirrorsWith = (settings: string) =>
  mirrorProbes(viewOf({ 'group_vars/all.yml': settings }), findRelease('v2.30.0'), 'w1');

test('a cluster that only avoids one public registry is not air-gapped', () => {
  expect(mirrorsWith('docker_image_repo: cache.example.com')).toEqual([]);
});

test('mirrors are listed once each, without credentials, although their paths depend on facts', () => {
  const settings = `
files_repo: http://me:hunter2@files.example.com:8080/repo
github_url: "{{ files_repo }}/github.com"
dl_k8s_io_url: "{{ files_repo }}/dl.k8s.io"
kube_image_repo: registry.example.com:5000/k8s`;
  expect(mirrorsWith(settings)).toMatchObject([
    {
      server: 'files.example.com:8080',
      urls: ['amd64', 'arm64'].map((architecture) =>
        expect.stringMatching(
          `^http://files.example.com:8080/repo/dl.k8s.io/.*/${architecture}/kubelet$`,
        ),
      ),
      needsLogin: true,
    },
    { urls: ['https://registry.example.com:5000/v2/'], isRegistry: true, needsLogin: false },
  ]);
});

test("the runtime's own mirror of a registry is the one to try", () => {
  const settings = `
registry_host: registry.example.com
kube_image_repo: "{{ registry_host }}"
containerd_registries_mirrors:
  - { prefix: "{{ registry_host }}", mirrors: [{ host: "http://192.0.2.5:5000" }] }`;
  expect(mirrorsWith(settings)).toMatchObject([{ urls: ['http://192.0.2.5:5000/v2/'] }]);
});
