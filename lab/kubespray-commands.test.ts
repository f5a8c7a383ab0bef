import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildPlan } from '@/lib/core/plan';
import { writeSource } from '@/test/inventory-on-disk';
import { add, remove, replace, requestFor } from '@/test/plans';
import { behaviourOf } from '@/test/proof/model/releases';
import { clusterOf, layoutOf } from '@/test/proof/scenario';
import { openCheckout } from './support/kubespray-checkout';

const CHANGES = [
  ['adding two workers and removing one', {}, [add('w3'), add('w4'), remove('w1')]],
  ['replacing a worker beside a dead one', { dead: ['w2'] }, [replace('w1', 'w3')]],
  ['replacing the first control plane', {}, [replace('cp1', 'cp4')]],
  [
    'replacing a dead control plane',
    { dead: ['cp2'], etcdType: 'kubeadm' },
    [replace('cp2', 'cp4')],
  ],
  ['replacing a dedicated etcd host', { dedicated: true }, [replace('e1', 'e4')]],
];

// Plays that run on no cluster host.
const UNSHOWN = ['localhost', 'bastion[0]'];

/** The plan folds plays together, so compare the hosts of each pattern and the patterns' order. */
function expectSamePlays(real, { command, effects }) {
  const hostsOf = (hosts) => hosts.toSorted().join(' ');
  const listed = real.filter(({ pattern }) => !UNSHOWN.includes(pattern));
  const shown = effects.plays
    .filter(({ hosts }) => hosts.count > 0)
    .map(({ hosts }) => hostsOf(hosts.names));
  const actual = listed.filter(({ hosts }) => hosts.length > 0).map(({ hosts }) => hostsOf(hosts));
  expect.soft(new Set(shown), command).toEqual(new Set(actual));

  let from = 0;
  for (const hosts of shown) {
    from = actual.indexOf(hosts, from);
    expect.soft(from, `${command}: the play on ${hosts} is out of order`).not.toBe(-1);
  }
  for (const { pattern, hosts } of effects.plays) {
    const same = listed.find((play) => play.pattern === pattern);
    if (same) expect.soft(hostsOf(hosts.names), `${command}: ${pattern}`).toBe(hostsOf(same.hosts));
  }
}

test.for(CHANGES)(
  'Kubespray takes each command for %s',
  async ([, settings, operations], context) => {
    const checkout = await openCheckout(context);
    const layout = layoutOf({ ...settings, tag: checkout.tag });
    const request = requestFor({ operations, unreachable: layout.dead }, clusterOf(layout));
    const folder = join(checkout.folder, 'inventory');
    const inventoryPath = writeSource(folder, request.inventory.source);
    const { plan, inventories } = buildPlan({ ...request, inventoryPath });
    expect(plan.verdict).not.toBe('blocked');

    const counts = { listed: 0, validated: 0, refusedWithoutFlag: 0 };
    for (const step of plan.steps) {
      if (step.kind === 'inventory') writeSource(folder, inventories.get(step.id).source);
      if (step.kind !== 'playbook') continue;
      expectSamePlays(await checkout.listHosts(step.argv), step);
      counts.listed++;

      const onlyFacts =
        step.argv.filter((word) => word.endsWith('.yml')).join() === 'playbooks/facts.yml';
      if (!checkout.hasValidationRole) continue;
      if (onlyFacts && !behaviourOf(checkout.tag).factsPlaybookValidates) continue;
      const { ok, output } = await checkout.validate(step.argv);
      expect(ok, `${step.command}\n${output}`).toBe(true);
      counts.validated++;

      if (!step.command.includes('ignore_assert_errors')) continue;
      const strict = step.argv.map((word) => word.replace('"ignore_assert_errors"', '"unused"'));
      const refusal = await checkout.validate(strict);
      expect(refusal.ok, step.command).toBe(false);
      expect(refusal.output).toMatch(/divisibleby 2/);
      counts.refusedWithoutFlag++;
    }
    expect(counts.listed).toBeGreaterThan(0);
    console.log(checkout.tag, JSON.stringify(counts));
  },
);
