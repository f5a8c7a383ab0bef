import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import { health, HEALTHY, memberList, nodes, outcomeOf, planWith, saidBy } from '@/test/evidence';
import { add, remove, replace } from '@/test/plans';

const RULE = 'evidence-missing';
const replacing = (...outputs) =>
  saidBy(RULE, planWith([replace('cp3', 'cp4')], [nodes(), given.workloads(), ...outputs]));

test('with all of it seen, a replacement passes', () => {
  expect(outcomeOf(planWith([replace('cp3', 'cp4')], HEALTHY), RULE)).toBe('passed');
});

test('a new worker rests on none', () => {
  expect(outcomeOf(planWith([add('w4')], []), RULE)).toBe('not-applicable');
});

test.each([
  ['nothing', [], 'cp1, cp2 and cp3 are healthy and that there is no other member'],
  ['started members', [memberList()], 'cp1, cp2 and cp3 are healthy'],
  ['health alone', [health()], 'that there is no other member'],
  ['health that leaves one out', [memberList(), health(['cp1', 'cp3'])], 'that cp2 is healthy'],
])('having seen %s, it says what is assumed', (_, outputs, words) => {
  expect(replacing(...outputs)).toEqual([expect.stringMatching(`^acknowledge: .*${words}`)]);
});

test('unseen alarms are a note', () => {
  expect(replacing(memberList(), health())).toEqual([expect.stringMatching(/^note: .*no alarm/)]);
});

test('a leaving node needs its workloads seen', () => {
  expect(saidBy(RULE, planWith([remove('w3')], [nodes()]))).toEqual([
    expect.stringContaining('pods, disruption budgets and persistent volumes have not been seen'),
  ]);
});
