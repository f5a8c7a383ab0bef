import { expect, test } from 'vitest';
import { reportsOf } from '@/test/variables';
import { offlineSource } from './offline-source';

const check = (settings: string) => reportsOf(offlineSource, { 'group_vars/all.yml': settings });
const NAMED =
  'files_repo: https://me:hunter2@files.example.com\nregistry_host: registry.example.com\n';
const FILES = 'github_url: "{{ files_repo }}/github"\ndl_k8s_io_url: "{{ files_repo }}/k8s"\n';
const images = (...names: string[]) =>
  names.map((name) => `${name}_image_repo: "{{ registry_host }}"\n`).join('');

test('naming the mirrors alone changes nothing, and the finding says so', () => {
  const reports = check(NAMED);
  expect(reports).toMatchObject([
    { message: expect.stringContaining('dl.k8s.io (kubelet_download_url'), at: { line: 1 } },
  ]);
  expect(JSON.stringify(reports)).not.toContain('hunter2');
});

test('only the nodes that need a forgotten registry are named', () => {
  expect(check(NAMED + FILES + images('kube', 'quay'))).toMatchObject([
    { message: expect.stringContaining('from docker.io (nginx_image_repo).'), hosts: ['w1', 'w2'] },
  ]);
});

test.each([
  ['no mirror', ''],
  ['every source mirrored', NAMED + FILES + images('kube', 'quay', 'docker')],
  ['downloads on the controller', `${NAMED}download_run_once: true\ndownload_localhost: true`],
])('a cluster with %s passes', (_, settings) => {
  expect(check(settings)).toEqual([]);
});
