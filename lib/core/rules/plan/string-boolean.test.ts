import { expect, test } from 'vitest';
import { blockingRules, planFor, playbook } from '@/test/plans';

const isBlocked = (vars, tag) =>
  blockingRules(
    planFor({ steps: [playbook(`remove-node.yml -e node=w3 -e ${vars}`)] }, { tag }),
  ).includes('string-boolean');

test.each([
  ['allow_ungraceful_removal=false', 'v2.30.0', true],
  ['ignore_assert_errors=no', 'v2.30.0', true],
  [`'{"ignore_assert_errors":"false"}'`, 'v2.30.0', true],
  ['download_run_once=true', 'v2.30.0', true],
  ['allow_ungraceful_removal=true', 'v2.32.0', true],
  ['allow_ungraceful_removal=true', 'v2.30.0', false],
  ['ignore_assert_errors=yes', 'v2.32.0', false],
  ['reset_nodes=false', 'v2.32.0', false],
  [`'{"allow_ungraceful_removal":false}'`, 'v2.32.0', false],
])('-e %s on %s: blocked is %s', (vars, tag, expected) => {
  expect(isBlocked(vars, tag)).toBe(expected);
});
