import { expect, test } from 'vitest';
import * as given from '@/test/evidence';
import {
  checkWith,
  health,
  HEALTHY,
  memberList,
  outcomeOf,
  planWith,
  saidBy,
} from '@/test/evidence';
import { add, blockingRules, CONTROL_PLANES, playbookRuns, remove, replace } from '@/test/plans';

const downIn = (hosts, ...down) => [memberList(hosts), health(hosts, { down })];
const CP3_DOWN = downIn(CONTROL_PLANES, 'cp3');
const said = (change, outputs) => saidBy('etcd-health', planWith(change, outputs));

test('it passes on healthy output, and says nothing without any', () => {
  expect(outcomeOf(checkWith(HEALTHY), 'etcd-health')).toBe('passed');
  expect(outcomeOf(checkWith([memberList()]), 'etcd-health')).toBe('not-applicable');
});

test('an alarm blocks even a new worker', () => {
  expect(said([add('w4')], [given.alarms('cp1')])).toEqual([
    'block: The NOSPACE alarm is raised in etcd, so it takes no writes.',
  ]);
});

test('a dead member that stays needs a reason, and one that leaves does not', () => {
  expect(said([add('w4')], CP3_DOWN)).toEqual([expect.stringContaining('2 of 3 are healthy')]);
  expect(said([replace('cp3', 'cp4')], CP3_DOWN)).toEqual([]);
});

test('a dead member on a Ready Node may need only a repair', () => {
  expect(said([replace('cp3', 'cp4')], [...CP3_DOWN, given.nodes()])).toEqual([
    expect.stringContaining('Its Node is Ready, so the machine is up'),
  ]);
});

test('a host that is called unreachable and was seen healthy is queried', () => {
  expect(said({ operations: [replace('cp3', 'cp4')], unreachable: ['cp3'] }, HEALTHY)).toEqual([
    expect.stringContaining('etcd was seen healthy there'),
  ]);
});

test('a dead events member blocks a change to another member', () => {
  const events = { events: true, down: ['cp2'] };
  const outputs = [...HEALTHY, memberList(CONTROL_PLANES, events), health(CONTROL_PLANES, events)];
  const cluster = { vars: { etcd_events_cluster_enabled: true } };
  expect(blockingRules(planWith([replace('cp3', 'cp4')], outputs, cluster))).toEqual([
    'etcd-health',
  ]);
});

test('observed health picks the order of a replacement', () => {
  const firstOf = (outputs) =>
    playbookRuns(planWith([replace('cp3', 'cp4')], outputs)).find((run) => !run.includes('facts'));
  expect(firstOf(HEALTHY)).toMatch(/^cluster\.yml/);
  expect(firstOf(CP3_DOWN)).toMatch(/^remove-node\.yml/);
});

const FIVE = [...CONTROL_PLANES, 'cp4', 'cp5'];
const UNSTARTED = [memberList(CONTROL_PLANES, { unstarted: ['cp3'] }), health(['cp1', 'cp2'])];

test.each([
  ['a live member is replaced beside a dead one', [replace('cp2', 'cp4')], CP3_DOWN],
  ['a live member is replaced beside an unstarted one', [replace('cp2', 'cp4')], UNSTARTED],
  [
    'a dead member is replaced add-first',
    [replace('cp3', 'cp4', { order: 'add-first' })],
    CP3_DOWN,
  ],
  ['a worker joins without quorum', [add('w4')], downIn(CONTROL_PLANES, 'cp2', 'cp3')],
  [
    'a second member is said to be down',
    { operations: [remove('w3')], unreachable: ['cp2'] },
    CP3_DOWN,
  ],
])('etcd-quorum blocks where %s', (_, change, outputs) => {
  expect(blockingRules(planWith(change, outputs))).toContain('etcd-quorum');
});

test('two dead members of five may both leave', () => {
  const outputs = downIn(FIVE, 'cp4', 'cp5');
  const plan = planWith([remove('cp4'), remove('cp5')], outputs, { controlPlanes: FIVE });
  expect(blockingRules(plan)).toEqual([]);
});

test('a member whose health was not seen is not counted as unhealthy', () => {
  const plan = planWith([add('w4')], [memberList(), given.status(undefined, { silent: ['cp3'] })]);
  expect(saidBy('etcd-health', plan)).toEqual([
    expect.stringContaining(
      'at most 2 of 3 are healthy; the health of cp1 and cp2 has not been seen',
    ),
  ]);
});
