import { expect, test } from 'vitest';
import { sourceFrom } from '@/test/inventory';
import { PATTERN_CASES, PATTERN_HOSTS } from '@/test/inventory-patterns';
import { listWithAnsible } from './support/ansible-inventory';

test('Ansible selects the hosts that the pattern tests expect', (context) => {
  const patterns = PATTERN_CASES.map(([pattern]) => pattern);
  const [answer] = listWithAnsible(context, [sourceFrom({ hosts: PATTERN_HOSTS })], patterns);
  expect(answer?.matches.map((hosts, at) => [patterns[at], hosts.join(' ')])).toEqual(
    PATTERN_CASES,
  );
});
