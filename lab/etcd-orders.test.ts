import { test } from 'vitest';
import { addressOf } from '@/test/plans';
import { layoutOf, planOn, rulesOf } from '@/test/proof/scenario';
import { observe, openEtcdLab, predicted } from './support/etcd-lab';

const add = (host) => (etcdctl) =>
  `${etcdctl} member add ${host} --peer-urls=https://${addressOf(host)}:2380`;
const remove = (host) => (etcdctl) =>
  `id="$(${etcdctl} member list | grep -F https://${addressOf(host)}:2380 | cut -d, -f1)" && ${etcdctl} member remove "$id"`;

// The last column is what etcd says to the last command, where it does not accept it.
const ORDERS = [
  ['an add beside one dead of three', { dead: ['cp3'] }, [add('cp4')], /unhealthy cluster/],
  ['an add beside one dead of five', { size: 5, dead: ['cp5'] }, [add('cp6')], /unhealthy cluster/],
  [
    'removing a live one beside one dead of three',
    { dead: ['cp3'] },
    [remove('cp2')],
    /unhealthy cluster/,
  ],
  [
    'removing a live one beside two dead of five',
    { size: 5, dead: ['cp4', 'cp5'] },
    [remove('cp2')],
    /unhealthy cluster/,
  ],
  [
    'a second add before the first has started',
    {},
    [add('cp4'), add('cp5')],
    /unhealthy cluster|not enough started/,
  ],
  [
    'a removal with two dead of three',
    { dead: ['cp2', 'cp3'] },
    [remove('cp3')],
    /deadline|timed out/,
  ],
  ['an add to a single member that never starts', { size: 1 }, [add('cp2')]],
  ['removing the dead one of three', { dead: ['cp3'] }, [remove('cp3')]],
  ['removing a live one beside one dead of five', { size: 5, dead: ['cp5'] }, [remove('cp2')]],
];

for (const [name, settings, commands, refusal] of ORDERS) {
  test.concurrent(`the checker and real etcd agree on ${name}`, async (context) => {
    const { expect } = context;
    const { main, vars, tls, runStep } = await openEtcdLab(context);
    const layout = layoutOf({ ...settings, vars });
    const etcdctl = `${vars.bin_dir}/etcdctl ${tls} --endpoints=https://127.0.0.1:2379`;
    const entries = commands.map((command) => ({ run: command(etcdctl), on: 'cp1' }));
    const plan = planOn(layout, undefined, entries);

    await main.found(layout.etcd);
    for (const host of layout.dead) await main.stop(host);
    await main.settle();

    let outcome;
    let seen;
    for (const step of plan.steps) {
      if (outcome) expect(outcome.ok, outcome.output).toBe(true);
      outcome = await runStep(step);
      const reached = plan.steps.slice(0, plan.steps.indexOf(step) + 1).map(({ id }) => id);
      const moment = plan.timeline.findLast(
        (one) => one.step === null || reached.includes(one.step),
      );
      if (outcome.ok && /member add/.test(step.command))
        main.voters.push(/member add (\S+)/.exec(step.command)[1]);
      seen = await observe(main, moment);
      expect(seen, step.command).toEqual(predicted(moment));
    }

    if (refusal) expect(outcome.output).toMatch(refusal);
    expect(outcome.ok, outcome.output).toBe(!refusal);
    expect(rulesOf(plan, 'block').includes('etcd-quorum')).toBe(!outcome.ok || !seen.writes);
  });
}
