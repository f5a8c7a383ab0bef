import { expect, test } from 'vitest';
import { foundIn } from '@/test/own-steps';

const FACTS = '-b playbooks/facts.yml';
const severitiesOf = (...runs) =>
  foundIn(
    'other-inventory',
    runs.map((run) => ({ run })),
  ).map(({ severity }) => severity);

test.each([
  `ansible-playbook -i inventory/staging/hosts.ini ${FACTS}`,
  `ansible-playbook --inventory=inventory/staging/hosts.ini ${FACTS} | tee run.log`,
  `ansible-playbook -i inventory/prod/hosts.ini -i inventory/staging/hosts.ini ${FACTS}`,
  `ansible-playbook -i inventory/staging ${FACTS}`,
  `ansible-playbook -i w1, ${FACTS}`,
  `ANSIBLE_INVENTORY=inventory/staging/hosts.ini ansible-playbook ${FACTS}`,
  `INV=inventory/staging/hosts.ini; ansible-playbook -i $INV ${FACTS}`,
  'ansible all -i inventory/staging/hosts.ini -m ping',
])('%s is blocked', (run) => {
  expect(severitiesOf(run)).toEqual(['block']);
});

test.each([
  `ansible-playbook -i /srv/prod/hosts.ini ${FACTS}`,
  `ansible-playbook -i ../prod/hosts.ini ${FACTS}`,
  `ansible-playbook -i ~/prod/hosts.ini ${FACTS}`,
  `ansible-playbook -i "$INVENTORY" ${FACTS}`,
  `cd inventory && ansible-playbook -i prod/hosts.ini ${FACTS}`,
])('%s cannot be compared, and needs acknowledging', (run) => {
  expect(severitiesOf(run)).toEqual(['acknowledge']);
});

test.each(['inventory/prod/hosts.ini', './inventory//prod/hosts.ini'])('%s is the same', (path) => {
  expect(severitiesOf(`ansible-playbook -i ${path} ${FACTS}`)).toEqual([]);
});

test('a doubt about one step does not hide the block on the next', () => {
  const run = `ansible-playbook -i inventory/staging/hosts.ini ${FACTS}`;
  expect(severitiesOf(`ssh cp1 ${run}`, run)).toEqual(['block', 'acknowledge']);
});
