import { expect, test } from 'vitest';
import { reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { duplicateHost } from './duplicate-host';

const check = (more: string) => reportsOf(duplicateHost, { 'hosts.ini': SMALL_CLUSTER + more });

test.each([
  ['w3 ip=198.51.100.1', 'address', ['w1', 'w3']],
  ['w3 ip=198.51.100.3 access_ip=198.51.100.1', 'address', ['w1', 'w3']],
  ['w3 ansible_host=198.51.100.1', 'address', ['w1', 'w3']],
  ['w3 ip6=2001:db8::1\nw4 ip6=2001:DB8:0::1', 'address', ['w3', 'w4']],
  [
    'w3 ansible_host=192.0.2.3 ip=192.0.2.3\nw4 ansible_host=192.0.2.3 ip=192.0.2.3',
    'address',
    ['w3', 'w4'],
  ],
  [
    'w3 ansible_host=a.example.com\nw4 ansible_ssh_host=a.example.com ansible_port=22',
    'SSH endpoint',
    ['w3', 'w4'],
  ],
  ['w3 kube_override_hostname=w2', 'Node name', ['w2', 'w3']],
])('%j repeats an %s', (more, kind, hosts) => {
  expect(check(more)).toMatchObject([{ message: expect.stringContaining(`same ${kind}`), hosts }]);
});

test.each([
  [
    'forwarded ports',
    'w3 ansible_host=127.0.0.1 ansible_port=2222\nw4 ansible_host=127.0.0.1 ansible_port=2200',
  ],
  ['a bastion that is also a node', '[bastion]\nbastion ansible_host=198.51.100.1'],
  [
    'different jump hosts',
    'w3 ansible_host=192.0.2.3 ansible_ssh_common_args="-J a"\nw4 ansible_host=192.0.2.3 ansible_ssh_common_args="-J b"',
  ],
  ['addresses taken from facts', 'w[3:4] ip="{{ ansible_eth1.ipv4.address }}"'],
])('%s are no clash', (_, more) => {
  expect(check(more)).toEqual([]);
});

test('a name listed twice blocks only if the addresses differ', () => {
  expect(check('w2 ip=198.51.100.3')).toMatchObject([
    { message: expect.stringContaining('w2 (lines 7 and 8)') },
  ]);
  expect(check('w3 # ip=198.51.100.9\nw3 ip=198.51.100.3\n[gpu]\nw2 ip="198.51.100.2"')).toEqual(
    [],
  );
});
