import { expect, test } from 'vitest';
import { inventoryFrom } from '@/test/inventory';
import { clusterFiles } from '@/test/plans';
import { findRelease } from '../releases';
import { bastionOptions } from './bastion';
import { describeCluster } from './index';

const BASTION = 'bastion ansible_host=203.0.113.9 ansible_user=ops ansible_port=2222';
const JUMP = 'ssh -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no -W %h:%p -p 2222';

function optionsFor(cluster, bastion = BASTION) {
  const files = clusterFiles(cluster);
  files['hosts.ini'] += `\n[bastion]\n${bastion}\n`;
  return bastionOptions(describeCluster(inventoryFrom(files), findRelease('v2.30.0')));
}

const variableIn = ([option]) =>
  JSON.parse(option.replace('--extra-vars=', '')).ansible_ssh_common_args;

test('the jump has the inventory’s key and checks no host key', () => {
  expect(optionsFor({ vars: { ansible_ssh_private_key_file: '~/.ssh/prod' } })).toEqual([
    `--ssh-common-args=-o ProxyCommand="${JUMP} -i ~/.ssh/prod ops@203.0.113.9"`,
  ]);
});

test('a key that differs by host, or is not in the inventory, is left to Ansible', () => {
  const key =
    "{{ '-i ' ~ ansible_ssh_private_key_file if ansible_ssh_private_key_file is defined else '' }}";
  for (const cluster of [{}, { hostVars: { w1: { ansible_ssh_private_key_file: '/keys/w1' } } }]) {
    expect(variableIn(optionsFor(cluster))).toBe(
      `-o ProxyCommand="${JUMP} ${key} ops@203.0.113.9"`,
    );
  }
});

test('text that a shell would read is not written into the jump', () => {
  expect(variableIn(optionsFor({}, 'bastion ansible_host="a;b"'))).toContain(
    ' {{ hostvars.bastion.ansible_host | quote }}"',
  );
});

test('the inventory’s own route is never overridden', () => {
  expect(optionsFor({ vars: { ansible_ssh_common_args: '-J gate' } })).toEqual([]);
  expect(optionsFor({ hostVars: { w1: { ansible_ssh_common_args: '-4' } } })).toEqual([
    `--ssh-common-args=-o ProxyCommand="${JUMP} ops@203.0.113.9"`,
  ]);
});
