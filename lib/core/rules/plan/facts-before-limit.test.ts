import { expect, test } from 'vitest';
import {
  add,
  blockingRules,
  CONTROL_PLANES,
  findingsOf,
  hosts,
  planFor,
  playbook,
  WORKERS,
} from '@/test/plans';

const withW4 = (more = {}) => hosts({ workers: [...WORKERS, 'w4'], ...more });
const scale = playbook('scale.yml --limit=w4');
const found = (steps, cluster) => findingsOf(planFor({ steps }, cluster), 'facts-before-limit');

test('a limited run with no facts before it is blocked, and the hosts are named', () => {
  const [finding] = found([withW4(), scale]);
  expect(finding).toMatchObject({
    severity: 'block',
    step: 'own:2',
    hosts: [...CONTROL_PLANES, ...WORKERS],
  });
});

test.each(['playbooks/facts.yml', 'cluster.yml', "playbooks/facts.yml -l 'all,!w4'"])(
  '%s gathers them',
  (args) => {
    expect(found([withW4(), playbook(args), scale])).toEqual([]);
  },
);

test.each([
  ['after it', [scale, playbook('playbooks/facts.yml')]],
  ['under a limit of its own', [playbook('playbooks/facts.yml --limit=w4'), scale]],
  [
    'and then flushed',
    [playbook('playbooks/facts.yml'), playbook('scale.yml -l w4 --flush-cache')],
  ],
  ['only as a listing', [playbook('playbooks/facts.yml --list-hosts'), scale]],
])('facts gathered %s do not count', (_, steps) => {
  expect(found([withW4(), ...steps])).toHaveLength(1);
});

test('it fires when the author moves the generated facts step behind the join', () => {
  const operations = [add('w4')];
  const ids = planFor(operations).steps.map(({ id }) => id);
  const steps = [...ids.filter((id) => id !== 'facts'), 'facts'].map((id) => ({ generated: id }));
  expect(blockingRules(planFor({ operations, steps }))).toEqual(['facts-before-limit']);
});

test('on v2.28 facts.yml alone misses the workers unless k8s_cluster is written', () => {
  const cluster = { tag: 'v2.28.1', clusterGroup: false };
  const start = withW4({ clusterGroup: false });
  const [finding] = found([start, playbook('playbooks/facts.yml'), scale], cluster);
  expect(finding.hosts).toEqual(WORKERS);
  expect(finding.fix).toContain('playbooks/boilerplate.yml');
  expect(
    found([start, playbook('playbooks/boilerplate.yml playbooks/facts.yml'), scale], cluster),
  ).toEqual([]);
});

test('on v2.26.0 a limited run also needs ip on the other control planes', () => {
  const rules = (tag) =>
    blockingRules(planFor([add('w4')], { tag, hostVars: { cp2: { ip: undefined } } }));
  expect(rules('v2.26.0')).toEqual(['facts-before-limit']);
  expect(rules('v2.26.1')).toEqual([]);
});
