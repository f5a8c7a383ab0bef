import { expect, test } from 'vitest';
import { findingsOf, planFor, playbook, remove } from '@/test/plans';

const found = (change) =>
  findingsOf(planFor(change), 'ungraceful-removal').map(({ message }) => message);

test('a normal removal is graceful', () => {
  expect(found([remove('w3')])).toEqual([]);
});

test('a dead host leaves without a drain or a wipe', () => {
  expect(found({ operations: [remove('w3')], unreachable: ['w3'] })[0]).toContain(
    'without a drain or a wipe, because it is down',
  );
});

test.each([
  [
    [playbook('remove-node.yml -e node=w3 -e reset_nodes=false')],
    'without a wipe, although it is up',
  ],
  [
    [playbook(`remove-node.yml -e '{"node":"w3","allow_ungraceful_removal":true}'`)],
    'without a drain,',
  ],
  [[{ run: 'kubectl drain w3 && kubectl delete node w3' }], 'without a wipe'],
])('a live host that skips a part is pointed out: %j', (steps, what) => {
  expect(found({ steps })).toEqual([expect.stringContaining(what)]);
});
