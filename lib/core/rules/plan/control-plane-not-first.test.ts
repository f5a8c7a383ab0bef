import { expect, test } from 'vitest';
import {
  add,
  blockingRules,
  CONTROL_PLANES,
  findingsOf,
  hosts,
  planFor,
  playbook,
  replace,
} from '@/test/plans';

const hostsAtFault = (change) =>
  findingsOf(planFor(change), 'control-plane-not-first').flatMap((one) => one.hosts);

test('a new control plane placed first is planned as asked, and blocked', () => {
  const plan = planFor([add('cp4', ['control-plane'], { position: 'first' })]);
  expect(plan.topology.after['control-plane'][0]).toBe('cp4');
  expect(blockingRules(plan)).toEqual(['control-plane-not-first']);
});

test('a new host first in etcd alone is blocked', () => {
  const steps = [hosts({ etcd: ['e1', 'e2', ...CONTROL_PLANES] }), playbook('cluster.yml')];
  expect(hostsAtFault({ steps })).toEqual(['e1']);
});

test('a wiped host that still stands first is blocked', () => {
  const steps = [playbook('reset.yml --limit=cp1'), playbook('cluster.yml')];
  expect(hostsAtFault({ steps })).toEqual(['cp1', 'cp1']);
});

test('a newcomer may lead once it has joined', () => {
  const plan = planFor([replace('cp1', 'cp2')], { controlPlanes: ['cp1'] });
  expect(plan.topology.after.etcd).toEqual(['cp2']);
  expect(blockingRules(plan)).toEqual([]);
});
