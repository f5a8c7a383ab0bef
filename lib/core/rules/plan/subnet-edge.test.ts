import { expect, test } from 'vitest';
import { finding } from '@/test/own-steps';
import { findingsOf, planFor } from '@/test/plans';

function found(host: string, ip: string, cluster = {}) {
  const add = { host, roles: ['worker'], vars: { ansible_host: ip, ip } };
  return findingsOf(planFor([{ add }], cluster), 'virtual-address');
}

test.each([
  ['g[1:3]', '203.0.113.253', 'g3 at 203.0.113.255.'],
  ['g[1:4]', '203.0.112.254', 'g2 at 203.0.112.255 and g3 at 203.0.113.0.'],
  ['g[1:2]', '203.0.113.0', 'g1 at 203.0.113.0.'],
])('the range %s from %s says where it reaches an edge', (range, ip, text) => {
  expect(found(range, ip)).toMatchObject([finding('acknowledge', text)]);
});

test.each(['ansible_host', 'ansible_ssh_host', 'access_ip'])(
  'so does a range in %s alone',
  (name) => {
    const add = {
      host: 'g[1:3]',
      roles: ['worker'],
      vars: { ip: '198.51.100.50', [name]: '203.0.113.253' },
    };
    expect(findingsOf(planFor([{ add }]), 'virtual-address')).toMatchObject([
      finding('acknowledge', 'g3 at 203.0.113.255.'),
    ]);
  },
);

test('no word of a range that stops short, a chosen address, or a network known to be wider', () => {
  expect(found('g[1:3]', '203.0.113.252')).toEqual([]);
  expect(found('g1', '203.0.113.255')).toEqual([]);
  const hostVars = { w1: { ip: '203.0.112.255' } };
  expect(found('g[1:3]', '203.0.113.253', { hostVars })).toEqual([]);
});
