import { expect, test } from 'vitest';
import { findingsOf, planFor } from '@/test/plans';

const found = (run, cluster) =>
  findingsOf(planFor({ steps: [{ run }] }, cluster), 'ansible-options');

test.each([
  ['ansible-playbook -b playbooks/facts.yml', 'acknowledge', 'has no -i'],
  [
    'ansible-playbook -i inventory/prod -b playbooks/facts.yml',
    'acknowledge',
    'ignores .ini files',
  ],
  ['ansible-playbook -i hosts.ini playbooks/facts.yml', 'acknowledge', 'has no -b'],
  ['ansible-playbook -i hosts.ini -b playbooks/facts.yml -l w1,w9', 'acknowledge', 'w9'],
  ['ansible-playbook -i hosts.ini -b playbooks/facts.yml -l w9', 'block', 'runs on no host'],
])('%s is pointed out', (run, severity, reason) => {
  expect(found(run)).toMatchObject([{ severity, message: expect.stringContaining(reason) }]);
});

test('-b is not needed where the inventory or the command gives root', () => {
  const run = 'ansible-playbook -i hosts.ini playbooks/facts.yml';
  expect(found(run, { vars: { ansible_become: true } })).toEqual([]);
  expect(found(`${run} -u root`)).toEqual([]);
});
