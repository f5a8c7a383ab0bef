import { expect, test } from 'vitest';
import {
  ALL_HOSTS,
  nodeObjects,
  nodes,
  nodeTable,
  outcomeOf,
  planWith,
  saidBy,
} from '@/test/evidence';
import { remove } from '@/test/plans';

const RULE = 'node-name';
const RENAMED = { w3: { name: 'worker-3' } };
const removing = (output, cluster) => planWith([remove('w3')], [output], cluster);

test.each([
  ['JSON', nodes(RENAMED), 'is named worker-3'],
  ['a wide table', nodeTable(nodeObjects(RENAMED), { wide: true }), 'is named worker-3'],
  ['a table with no addresses', nodeTable(nodeObjects(RENAMED)), 'may be named worker-3'],
  [
    'a domain',
    nodeTable(nodeObjects({ w3: { name: 'w3.example.com' } })),
    'is named w3.example.com',
  ],
])('a Node under another name blocks its removal: %s', (_, output, words) => {
  expect(saidBy(RULE, removing(output))).toEqual([
    expect.stringMatching(`^block: .*${words}.* skip the drain and still wipe`),
  ]);
});

test('with two names swapped, another machine would be drained', () => {
  const swapped = nodes({ w2: { name: 'w3' }, w3: { name: 'w2' } });
  expect(saidBy(RULE, removing(swapped))[0]).toContain('which is another machine');
});

test('an override must be the live name', () => {
  const cluster = { hostVars: { w3: { kube_override_hostname: 'worker-3' } } };
  expect(outcomeOf(removing(nodes(RENAMED), cluster), RULE)).toBe('passed');
  expect(outcomeOf(removing(nodes(), cluster), RULE)).toBe('finding');
});

test('another host’s name, or a host that never joined, is no danger', () => {
  expect(outcomeOf(removing(nodes({ w1: { name: 'worker-1' } })), RULE)).toBe('passed');
  expect(outcomeOf(removing(nodes({}, ALL_HOSTS.slice(0, -1))), RULE)).toBe('passed');
});

test('without that Node in view nothing is concluded', () => {
  expect(outcomeOf(removing(nodes({}, ['w1'])), RULE)).toBe('not-applicable');
});
