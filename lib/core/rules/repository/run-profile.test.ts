import { expect, test } from 'vitest';
import { faultsIn, HOSTS, joinW4 } from '@/test/profiles';

test('a pasted procedure must pass the profile’s files', () => {
  const repository = {
    profile: { extraVars: ['site.yml'], playbooks: { scale: 'grow.yml' } },
    beside: { 'site.yml': 'site_name: east\n' },
  };
  const given = (option) =>
    joinW4(
      ...['playbooks/facts.yml', './grow.yml -l w4'].map(
        (end) => `ansible-playbook -i ${HOSTS} -b ${option} ${end}`,
      ),
    );
  expect(faultsIn(given('-e @./inventory/prod/site.yml'), repository)).toEqual([]);
  expect(faultsIn(given(''), repository)).toEqual(['block run-profile']);
});
