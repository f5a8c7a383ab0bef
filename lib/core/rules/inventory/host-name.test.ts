import { expect, test } from 'vitest';
import { reportsOf, SMALL_CLUSTER } from '@/test/variables';
import { hostName } from './host-name';

const check = (more: string) => reportsOf(hostName, { 'hosts.ini': SMALL_CLUSTER + more });

test('refused names come in one finding, with a name that would do', () => {
  expect(check('Worker_4\nw5-\nw6.example.com\n')).toMatchObject([
    {
      hosts: ['Worker_4', 'w5-'],
      fix: expect.stringContaining('worker-4'),
      at: { file: 'hosts.ini', line: 8 },
    },
  ]);
});

test('a host outside the cluster may have any name', () => {
  expect(check('[bastion]\nJump_Host\n')).toEqual([]);
});

test('a variable read as a host is found, and its value is not quoted', () => {
  const reports = check('[all]\nansible_password=hunter2\n');
  expect(reports).toMatchObject([{ message: expect.stringContaining('ansible_password=') }]);
  expect(JSON.stringify(reports)).not.toContain('hunter2');
});
