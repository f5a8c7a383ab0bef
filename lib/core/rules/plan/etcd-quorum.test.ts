import { expect, test } from 'vitest';
import { blockingRules, findingsOf, planFor, playbook, replace } from '@/test/plans';

const found = (change, cluster) => findingsOf(planFor(change, cluster), 'etcd-quorum');
const lost = { operations: [replace('cp3', 'cp4')], unreachable: ['cp2', 'cp3'] };

test('an add beside a dead member is refused', () => {
  const [finding] = found({
    operations: [replace('cp3', 'cp4', { order: 'add-first' })],
    unreachable: ['cp3'],
  });
  expect(finding.message).toContain('adds cp4 to etcd while cp3 is not running');
});

test('removing a healthy member beside a dead one is refused', () => {
  const steps = [playbook(`remove-node.yml -l '!cp3' -e node=cp2`)];
  expect(found({ steps, unreachable: ['cp3'] })[0].message).toContain(
    '1 of 2 members up where quorum needs 2',
  );
});

test('wiping two members that are still listed loses quorum', () => {
  expect(found({ steps: [playbook('reset.yml --limit=cp2,cp3')] })[0].message).toContain(
    '1 of 3 members up',
  );
});

test('a second member added by hand and never started loses quorum', () => {
  const steps = [{ run: 'etcdctl member add etcd2 --peer-urls=https://192.0.2.12:2380' }];
  expect(found({ steps }, { controlPlanes: ['cp1'] })[0].message).toContain('loses quorum');
});

test('with quorum lost the plan holds no command', () => {
  const plan = planFor(lost);
  expect(blockingRules(plan)).toEqual(['etcd-quorum']);
  expect(new Set(plan.steps.map(({ kind }) => kind))).toEqual(new Set(['manual']));
});

test.each([
  [{ tag: 'v2.30.0' }, 'recover-control-plane.yml on v2.30.0 can restore'],
  [{ tag: 'v2.31.0' }, 'Do not run recover-control-plane.yml with etcd 3.6'],
  [{ vars: { etcd_deployment_type: 'kubeadm' } }, 'does not recover kubeadm-managed etcd'],
])('the way to recover fits %j', (cluster, advice) => {
  expect(planFor(lost, cluster).steps.at(-1).why).toContain(advice);
});

test('a repair of the wrong member is not told that quorum is lost', () => {
  const [finding] = found({ operations: [{ repair: { host: 'cp2' } }], unreachable: ['cp3'] });
  expect(finding).toMatchObject({
    severity: 'block',
    message: expect.stringMatching(/^A repair stops cp2/),
  });
});
