import { expect, test } from 'vitest';
import { buildPlan } from '@/lib/core/plan';
import * as given from '@/test/evidence';
import { blockingRules, planFor, remove, replace, requestFor } from '@/test/plans';

const FIVE = ['cp1', 'cp2', 'cp3', 'cp4', 'cp5'];
const said = (plan) => given.saidBy('data-loss', plan);
const recover = (more) => ({ recover: { from: 'cp1', ...more } });
const LOST = {
  operations: [recover(), replace('cp2', 'cp4'), replace('cp3', 'cp5')],
  unreachable: ['cp2', 'cp3'],
};

function without(change, task) {
  const { plan } = buildPlan(requestFor(change));
  const kept = plan.steps.filter((step) => step.task !== task);
  return planFor({ ...change, steps: kept.map(({ id }) => ({ generated: id })) });
}

test.each(['host', 'kubeadm'])(
  '%s etcd is recovered from any survivor, on etcd 3.5 and 3.6',
  (type) => {
    for (const tag of ['v2.30.0', 'v2.31.0']) {
      const change = {
        operations: [recover({ from: 'cp3' }), replace('cp1', 'cp4'), replace('cp2', 'cp5')],
        unreachable: ['cp1', 'cp2'],
      };
      const plan = planFor(change, { tag, vars: { etcd_deployment_type: type } });
      expect(blockingRules(plan)).toEqual([]);
      expect(plan.timeline.at(-1).voters).toEqual(['cp3', 'cp4', 'cp5']);
      expect(said(plan)).toEqual([
        expect.stringMatching(/^acknowledge: .*on cp3 alone, from its own data/),
      ]);
    }
  },
);

test('with no quorum the survivor looks unhealthy too, and is not taken for dead', () => {
  const outputs = [given.memberList(), given.health(undefined, { down: ['cp1', 'cp2', 'cp3'] })];
  expect(blockingRules(given.planWith(LOST, outputs))).toEqual([]);
  // The other two machines are sound.
  expect(blockingRules(given.planWith([recover()], outputs))).toEqual([]);
});

test('a second survivor joins again, and keeps its Node', () => {
  const change = {
    operations: [recover(), replace('cp3', 'cp6'), remove('cp4'), remove('cp5')],
    unreachable: FIVE.slice(2),
  };
  const plan = planFor(change, { controlPlanes: FIVE });
  expect(blockingRules(plan)).toEqual([]);
  expect(plan.timeline.at(-1).voters).toEqual(['cp1', 'cp2', 'cp6']);
  expect(plan.hosts.leaving).toEqual(['cp3', 'cp4', 'cp5']);
});

test('the dead must leave the inventory', () => {
  expect(blockingRules(planFor({ ...LOST, operations: [recover()] }))).toContain(
    'incomplete-change',
  );
});

test('with quorum, only a snapshot is restored', () => {
  expect(blockingRules(planFor([recover()]))).toEqual(['data-loss']);
  expect(blockingRules(planFor([recover({ snapshot: '/root/etcd.db' })]))).toEqual([]);
});

test('a restore with no fence, or beside a running member, is told', () => {
  expect(said(without(LOST, 'fence'))).toContainEqual(
    expect.stringContaining('no earlier step powers off cp2 and cp3'),
  );
  const running = without({ operations: [recover({ snapshot: '/root/etcd.db' })] }, 'stop-member');
  expect(said(running)).toContainEqual(
    expect.stringMatching(/^block: .*still runs on cp2 and cp3/),
  );
});

test('an author’s --force-new-cluster is a restart from one member', () => {
  const steps = [
    {
      run: 'echo ETCD_FORCE_NEW_CLUSTER=true >> /etc/etcd.env && systemctl restart etcd',
      on: 'cp1',
    },
  ];
  expect(said(planFor({ steps, unreachable: ['cp2', 'cp3'] }))[0]).toContain(
    'restarts etcd on cp1 alone',
  );
});

test('a repair leaves the Node alone, and asks nothing about the member that it fixes', () => {
  const outputs = [
    given.memberList(),
    given.health(undefined, { down: ['cp3'] }),
    given.alarms(),
    given.nodes(),
  ];
  const plan = given.planWith([{ repair: { host: 'cp3' } }], outputs);
  expect(plan.findings).toEqual([]);
  expect(plan.hosts).toMatchObject({ joining: [], leaving: [], down: [] });
});

test('a repaired member may not start on its old data, nor beside a second dead one', () => {
  const repair = { operations: [{ repair: { host: 'cp3' } }] };
  expect(given.saidBy('etcd-quorum', without(repair, 'set-data-aside'))).toEqual([
    expect.stringContaining('data of its earlier life'),
  ]);
  expect(blockingRules(planFor({ ...repair, unreachable: ['cp2'] }))).toContain('etcd-quorum');
});

test('a rebuild drains a host whose member is dead and whose Node still answers', () => {
  const drains = (ready) => {
    const outputs = [
      given.memberList(),
      given.health(undefined, { down: ['cp3'] }),
      given.nodes({ cp3: { ready } }),
    ];
    return given
      .planWith([replace('cp3', 'cp3')], outputs)
      .steps.filter(({ task }) => task === 'drain' || task === 'fence')
      .map(({ task }) => task);
  };
  expect(drains('True')).toEqual(['drain', 'fence']);
  expect(drains('Unknown')).toEqual(['fence']);
});
