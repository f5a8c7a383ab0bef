import { expect, test } from 'vitest';
import { reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { localConnection } from './local-connection';

const check = (more: string) => reportsOf(localConnection, { 'hosts.ini': SMALL_CLUSTER + more });

test('two local nodes block', () => {
  expect(check('[kube_node:vars]\nansible_connection=local\n')).toMatchObject([
    { severity: 'block', hosts: ['w1', 'w2'], at: { line: 9 } },
  ]);
});

test('one local node beside a local host that is no node passes', () => {
  expect(
    check('w3 ansible_connection=local\n[local]\nlocalhost ansible_connection=local\n'),
  ).toEqual([]);
});
