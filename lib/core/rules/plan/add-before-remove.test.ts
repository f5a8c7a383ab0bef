import { expect, test } from 'vitest';
import {
  add,
  connection,
  findingsOf,
  hosts,
  planFor,
  playbook,
  remove,
  replace,
  WORKERS,
} from '@/test/plans';

const found = (change) => findingsOf(planFor(change), 'add-before-remove');
const removeW1 = playbook(`remove-node.yml -e node=w1`);

test('removing a healthy member first needs acknowledging, and says what it costs', () => {
  const [finding, ...others] = found([replace('cp3', 'cp4', { order: 'remove-first' })]);
  expect(finding.severity).toBe('acknowledge');
  expect(finding.message).toContain('etcd has 2 members and tolerates 0 failures');
  expect(others).toEqual([]);
});

test('a dead host may leave first', () => {
  expect(found({ operations: [replace('cp3', 'cp4')], unreachable: ['cp3'] })).toEqual([]);
});

test('the pair is inferred from a procedure of the author’s own', () => {
  const steps = [removeW1, hosts({ workers: ['w2', 'w3', 'w4'] }), playbook('scale.yml')];
  expect(found({ steps })[0].hosts).toEqual(['w1', 'w4']);
});

test('a removal that an earlier join made up for is no gap', () => {
  const steps = [
    hosts({ workers: [...WORKERS, 'w4'] }),
    playbook('scale.yml'),
    removeW1,
    hosts({ workers: ['w2', 'w3', 'w4', 'w5'] }),
    playbook('scale.yml'),
  ];
  expect(found({ steps })).toEqual([]);
});

test('separate remove and add operations are ordered add first', () => {
  expect(found([remove('w1'), add('w4')])).toEqual([]);
});

test('a reused address forces the order, and the fix says so', () => {
  const [finding] = found([replace('w1', 'w4', { vars: connection('w1') })]);
  expect(finding.fix).toContain('reuses the name or address');
});
