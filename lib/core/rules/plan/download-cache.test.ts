import { expect, test } from 'vitest';
import { finding, foundIn, joinWorker } from '@/test/own-steps';

const CACHE = { download_run_once: true, download_localhost: true, download_force_cache: true };
const found = (vars, args) => foundIn('download-cache', joinWorker(args), { vars });

test('scale.yml from a cache lacks kube-proxy, even with a control plane in the limit', () => {
  expect(found(CACHE, 'scale.yml --limit=cp1,w4')).toMatchObject([
    finding('acknowledge', 'kube-proxy'),
  ]);
});

test('it is a note where a control plane downloads', () => {
  expect(found({ download_run_once: true })).toMatchObject([{ severity: 'note' }]);
});

test('a mirror, a cluster without kube-proxy and cluster.yml are all sound', () => {
  expect(found({ ...CACHE, kube_image_repo: 'registry.example.com' })).toEqual([]);
  expect(found({ ...CACHE, kube_proxy_remove: true })).toEqual([]);
  expect(found(CACHE, 'cluster.yml --limit=cp1,w4')).toEqual([]);
});

test('skip_downloads leaves a new host with nothing', () => {
  expect(found({ skip_downloads: true })).toMatchObject([finding('acknowledge', 'skip_downloads')]);
});
