import { expect, test } from 'vitest';
import { reportsOf } from '@/test/variables';
import { kubeVersion } from './kube-version';

const check = (version: string, tag: string) =>
  reportsOf(kubeVersion, { 'group_vars/all.yml': `kube_version: ${version}` }, tag);

test.each([
  ['v1.32.8', 'v2.28.1', 'rejects a leading "v"'],
  ['1.31.9', 'v2.27.1', 'needs a leading "v"'],
  ['1.31.9', 'v2.30.0', 'needs at least 1.32.0'],
  ['1.33.99', 'v2.30.0', 'the nearest that it has is 1.33.7'],
  ['1.35.0', 'v2.30.0', 'no checksums'],
  ['1.33', 'v2.30.0', 'not a full version'],
])('%s does not suit %s', (version, tag, cause) => {
  expect(check(version, tag)).toMatchObject([
    {
      severity: 'block',
      message: expect.stringContaining(cause),
      at: { file: 'group_vars/all.yml', line: 1 },
    },
  ]);
});

test.each([
  ['v1.29.0', 'v2.27.1'],
  ['1.32.0', 'v2.30.0'],
  ['"{{ ansible_local.version }}"', 'v2.30.0'],
])('%s passes on %s', (version, tag) => {
  expect(check(version, tag)).toEqual([]);
});

test("a version with the user's own checksum passes until Kubespray asserts on its table", () => {
  expect(check('1.33.99\nkubelet_binary_checksum: sha256:0', 'v2.30.0')).toEqual([]);
  expect(check('1.33.99\nkubelet_binary_checksum: sha256:0', 'v2.31.0')).toHaveLength(1);
});

test('nodes pinned to different versions need acknowledging', () => {
  const files = {
    'group_vars/all.yml': 'kube_version: 1.34.3',
    'host_vars/w2.yml': 'kube_version: 1.33.7',
  };
  expect(reportsOf(kubeVersion, files)).toMatchObject([
    { severity: 'acknowledge', at: { file: 'host_vars/w2.yml' } },
  ]);
});
