import { expect, test } from 'vitest';
import {
  add,
  blockingRules,
  findingsOf,
  planFor,
  playbook,
  playbookRuns,
  replace,
} from '@/test/plans';

const found = (change, cluster) =>
  findingsOf(planFor(change, cluster), 'unreachable-host').map(({ message }) => message);

test('facts on every host abort on a dead one', () => {
  expect(found({ steps: [playbook('playbooks/facts.yml')], unreachable: ['w2'] })[0]).toContain(
    'needs w2',
  );
});

test('the planner leaves a dead worker out of its runs', () => {
  const plan = planFor({ operations: [add('w4')], unreachable: ['w2'] });
  expect(playbookRuns(plan)).toEqual(['playbooks/facts.yml --limit=!w2', 'scale.yml --limit=w4']);
  expect(blockingRules(plan)).toEqual([]);
});

test('a dead first control plane is needed even outside the limit', () => {
  expect(found({ operations: [add('w4')], unreachable: ['cp1'] })[0]).toContain('stands first');
});

test('the etcd role needs a dead member even outside the limit', () => {
  const cluster = { etcd: ['e1', 'e2', 'e3'] };
  expect(
    found({ steps: [playbook("cluster.yml -l '!e3'")], unreachable: ['e3'] }, cluster)[0],
  ).toContain('every member');
});

test('a dead host cannot be drained without allow_ungraceful_removal', () => {
  const steps = [playbook('remove-node.yml -e node=w3 -e reset_nodes=false')];
  expect(found({ steps, unreachable: ['w3'] })[0]).toContain('Its pods never finish');
});

test('a dead host that is rebuilt under its name is reachable again', () => {
  expect(found({ operations: [replace('w1', 'w1')], unreachable: ['w1'] })).toEqual([]);
});
