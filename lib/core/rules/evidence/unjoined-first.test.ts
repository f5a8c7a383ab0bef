import { expect, test } from 'vitest';
import { ALL_HOSTS, checkWith, nodes, planWith, saidBy } from '@/test/evidence';
import { add } from '@/test/plans';

const RULE = 'control-plane-not-first';
const without = (host) =>
  nodes(
    {},
    ALL_HOSTS.filter((one) => one !== host),
  );

test('a first control plane that is no Node blocks the cluster and its changes', () => {
  for (const result of [checkWith([without('cp1')]), planWith([add('w4')], [without('cp1')])]) {
    expect(saidBy(RULE, result)).toEqual([expect.stringMatching(/^block: cp1 stands first/)]);
  }
});

test('a later one does not, nor a first one whose Node has another name', () => {
  expect(saidBy(RULE, checkWith([without('cp3')]))).toEqual([]);
  expect(saidBy(RULE, checkWith([nodes({ cp1: { name: 'master-1' } })]))).toEqual([]);
});
