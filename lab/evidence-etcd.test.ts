import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judged } from '@/test/judged-outputs';
import { checkWith, planWith, read } from '@/test/evidence';
import { add, blockingRules, CONTROL_PLANES, replace } from '@/test/plans';
import * as evidence from './support/kube-evidence';
import { clusterOf, collect, outcomesOf } from './support/kube-evidence';
import { openKubeLab } from './support/kube-lab';

const REPLACE = [replace('cp3', 'cp4')];

/** Collects on `host`, and compares our reading with the real members and with every format. */
async function observe(lab, host) {
  const output = await collect(lab, host);
  const report = checkWith([output], clusterOf(lab));
  const members = evidence.membersIn(report);
  const real = await lab.etcd.members('cp1');
  expect(members.map(({ id }) => id).toSorted()).toEqual(real.map(({ id }) => id).toSorted());
  expect(await evidence.membersInEachFormat(lab, 'cp1')).toEqual([members, members, members]);
  return { output, report };
}

// Most of the time goes in waiting for etcdctl to give up on a dead member, so the two run together.
test.concurrent(
  'a healthy cluster, a member that never starts, and its removal',
  async (context) => {
    const lab = await openKubeLab(context);
    const cluster = clusterOf(lab);
    const plan = planWith(REPLACE, [], cluster);
    mkdirSync(join(lab.api.configDir, 'ssl'));
    symlinkSync(lab.namespace.cert, join(lab.api.configDir, 'ssl/apiserver.crt'));

    const healthy = await observe(lab, 'cp1');
    const { observations, warnings } = read(healthy.output);
    expect(warnings).toEqual([]);
    expect(observations.at(-1)).toMatchObject({ items: expect.arrayContaining(['192.0.2.11']) });
    expect(healthy.report).toMatchObject({ findings: [], etcd: { state: 'healthy', alarms: [] } });
    expect(healthy.report.etcd.members.filter(({ leader }) => leader)).toHaveLength(1);
    expect(healthy.report.live.evidence.filter(({ complete }) => complete)).toHaveLength(14);
    expect(planWith(REPLACE, [healthy.output], cluster).verdict).not.toBe('blocked');

    const before = ['kube-version', 'nodes:pre-check', 'members:main', 'health:main', 'alarms'];
    expect(await outcomesOf(lab, plan, before)).toEqual(before.map(() => 'pass'));
    const servers = 'check-etcd-servers:post-check:cp1';
    const growing = planWith([add('cp4', ['control-plane'])], [], cluster);
    expect(await outcomesOf(lab, growing, [servers])).toEqual(['pass']);
    // Nothing has been replaced, so what must hold afterwards does not.
    const after = ['ready:cp4', 'gone:cp3', 'nodes:post-check', 'configmaps:post-check', servers];
    expect(await outcomesOf(lab, plan, after)).toEqual(after.map(() => 'fail'));

    await lab.etcd.add('cp4');
    const { output, report } = await observe(lab, 'cp1');
    expect(report.etcd.headline).toBe('3 of 4 healthy: one more failure is an outage');
    expect(report.etcd.members[3]).toMatchObject({ host: null, started: false });
    // `endpoint health` leaves cp4 out and exits 0, and the checks after a join still fail.
    const joined = ['members:main', 'members:main~2', 'health:main~2'];
    expect(await outcomesOf(lab, plan, joined)).toEqual(['fail', 'fail', 'fail']);

    const fix = planWith(report.live.drift[0].change, [output], cluster);
    expect(blockingRules(fix)).toEqual([]);
    for (const step of fix.steps.filter(({ kind }) => kind !== 'manual')) {
      const run = await lab.runStep(step);
      expect(run.ok, `${step.title}: ${run.output}`).toBe(true);
      if (step.kind === 'check')
        expect(judged(fix, step, run.output).state, run.output).toBe('passed');
    }
    await lab.etcd.readVoters('cp1');
    expect(lab.etcd.voters.toSorted()).toEqual(CONTROL_PLANES);
  },
);

test.concurrent('a killed member, and then a second', async (context) => {
  const lab = await openKubeLab(context);
  const cluster = clusterOf(lab);
  await lab.etcd.stop('cp3');
  await lab.etcd.untilServing();

  const { output, report } = await observe(lab, 'cp1');
  expect(report.etcd.headline).toBe('2 of 3 healthy: one more failure is an outage');
  expect(report.etcd.members[2]).toMatchObject({ started: true, health: 'unhealthy' });
  expect(report.live.incident).toMatchObject({ dead: ['cp3'], hasQuorum: true });
  const { on, command } = report.live.incident.next;
  expect((await lab.runOn(on, command)).output).toContain('Snapshot saved');

  // One run of the same command, judged by a plan that knows of the death and one that does not.
  const [knowing, unknowing] = [[output], []].map((outputs) => planWith(REPLACE, outputs, cluster));
  const healthStep = ({ steps }) => steps.find(({ id }) => id === 'health:main');
  const run = await lab.runStep(healthStep(knowing));
  const stateBy = (plan) => judged(plan, healthStep(plan), run.output, { exitCode: 1 }).state;
  expect([knowing, unknowing].map(stateBy)).toEqual(['passed', 'failed']);

  await lab.etcd.stop('cp2');
  lab.api.process.kill('SIGKILL');
  // On a host whose own member is dead, the script must turn to the others.
  const lost = await collect(lab, 'cp2');
  const { etcd, live } = checkWith([output, lost], cluster);
  expect(etcd.state).toBe('lost');
  expect(live.incident).toMatchObject({ dead: ['cp2', 'cp3'], hasQuorum: false });
  expect(read(lost).warnings.at(-1).cause).toMatch(/kubectl .* failed/);
  expect(blockingRules(planWith(REPLACE, [output, lost], cluster))).toEqual(['etcd-quorum']);
});
