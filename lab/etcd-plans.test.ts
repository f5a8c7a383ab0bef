import { test } from 'vitest';
import { add, remove, replace, STACKED } from '@/test/plans';
import { layoutOf, planOn } from '@/test/proof/scenario';
import { bringTo, observe, openEtcdLab, predicted } from './support/etcd-lab';

const PLANS = [
  [
    'replacing the first of three, with the events cluster',
    { events: true },
    [replace('cp1', 'cp4')],
  ],
  ['replacing the only member', { size: 1 }, [replace('cp1', 'cp2')]],
  ['replacing a dead member', { dead: ['cp2'], events: true }, [replace('cp2', 'cp4')]],
  ['growing from one to three', { size: 1 }, [add('cp2', STACKED), add('cp3', STACKED)]],
  ['growing from three to five', {}, [add('cp4', STACKED), add('cp5', STACKED)]],
  [
    'shrinking from five, one of them dead',
    { size: 5, dead: ['cp5'] },
    [remove('cp1'), remove('cp5')],
  ],
  ['rebuilding a member, with unthrottled restarts', { tag: 'v2.26.1' }, [replace('cp3', 'cp3')]],
  [
    'replacing a dedicated member by etcdctl',
    { tag: 'v2.28.1', dedicated: true },
    [replace('e1', 'e4')],
  ],
];

const rowsOf = (output, mark) => output.split('\n').filter((row) => mark.test(row));
const addressesIn = (rows) => rows.map((row) => /https:\/\/([\d.]+):/.exec(row)[1]).sort();

function judgeOutput(expect, { id, expectation }, { ok, output }) {
  const wanted = expectation?.members?.map(({ address }) => address).sort();
  if (expectation?.type === 'etcd-health') {
    expect(addressesIn(rowsOf(output, /\|\s+true \|/)), `${id}: ${output}`).toEqual(wanted);
    return;
  }
  expect(ok, `${id}: ${output}`).toBe(true);
  if (expectation?.type === 'etcd-members') {
    expect(addressesIn(rowsOf(output, /\| started \|/)), `${id}: ${output}`).toEqual(wanted);
  }
}

/** Kubespray starts the events member that the plan has added, and leaves its removal to the plan. */
async function followWithEvents(events, { voters, up }, unstarted) {
  const isNew = (host) => !events.voters.includes(host) || host === unstarted;
  for (const host of up.filter(isNew)) {
    const withHost = (hosts) => [...new Set([...hosts, host])];
    await bringTo(events, { voters: withHost(events.voters), up: withHost(events.running()) });
  }
  for (const host of [...events.processes.keys()]) {
    if (!voters.includes(host)) await events.stop(host);
  }
}

for (const [name, settings, operations] of PLANS) {
  test.concurrent(`real etcd follows the timeline for ${name}`, async (context) => {
    const { expect } = context;
    const { main, events, vars, runStep } = await openEtcdLab(context);
    const layout = layoutOf({ ...settings, vars });
    const plan = planOn(layout, operations);
    expect(plan.verdict).not.toBe('blocked');

    const clusters = layout.events ? [main, events] : [main];
    for (const cluster of clusters) {
      await cluster.found(layout.etcd);
      await bringTo(cluster, plan.timeline[0]);
      expect(await observe(cluster, plan.timeline[0])).toEqual(predicted(plan.timeline[0]));
    }

    const commands = plan.steps.filter(({ command }) => command?.includes('etcdctl.sh '));
    for (const step of plan.steps) {
      const moments = plan.timeline.filter((moment) => moment.step === step.id);
      if (commands.includes(step)) {
        if (/member (add|remove)/.test(step.command))
          await Promise.all(clusters.map((one) => one.settle()));
        judgeOutput(expect, step, await runStep(step));
        for (const cluster of clusters) await cluster.readVoters(step.where.hosts[0]);
        if (moments.length > 0)
          expect(main.voters.toSorted()).toEqual(moments.at(-1).voters.toSorted());
      }
      if (step.command?.includes('move-leader')) {
        const { output } = await main.ask(step.where.hosts[0], 'endpoint', 'status');
        expect(output.split(', ')[4], `leader after ${step.id}`).toBe('true');
      }
      for (const moment of moments) {
        await bringTo(main, moment);
        if (layout.events && !step.id.startsWith('remove'))
          await followWithEvents(events, moment, step.joins?.etcd?.[0]);
        expect(await observe(main, moment), step.id).toEqual(predicted(moment));
      }
    }
    expect(commands.length).toBeGreaterThan(0);
    console.log(`${name}: ${plan.timeline.length} moments, ${commands.length} etcdctl steps`);
  });
}
