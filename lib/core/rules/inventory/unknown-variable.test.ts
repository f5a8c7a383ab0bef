import { expect, test } from 'vitest';
import { ENCRYPTED_FILE, ENCRYPTED_VALUE, reportsOf } from '@/test/variables';
import { unknownVariable } from './unknown-variable';

const check = (files: Record<string, string>) => reportsOf(unknownVariable, files);

test('an ordinary vault.yml gives one finding', () => {
  expect(
    check({
      'group_vars/all/vault.yml': ENCRYPTED_FILE,
      'group_vars/all/all.yml': 'bin_dir: /opt/bin',
    }),
  ).toMatchObject([{ severity: 'acknowledge', at: { file: 'group_vars/all/vault.yml' } }]);
});

test('an unknown value is reported once, not again for the defaults made from it', () => {
  expect(
    check({ 'group_vars/all.yml': `kube_config_dir: "{{ lookup('env', 'DIR') }}"` }),
  ).toMatchObject([
    {
      message: 'kube_config_dir is unknown for every node: it uses a lookup, which is never run.',
      at: { line: 1 },
    },
  ]);
});

test("one host's encrypted address is found", () => {
  expect(check({ 'host_vars/w2.yml': `ip: ${ENCRYPTED_VALUE}` })).toMatchObject([
    { hosts: ['w2'] },
  ]);
});

test('secrets and lookups that no plan depends on pass', () => {
  expect(
    check({
      'group_vars/all.yml': `kubeadm_certificate_key: "{{ lookup('password', 'x') }}"\nansible_password: ${ENCRYPTED_VALUE}`,
    }),
  ).toEqual([]);
});
