import { expect, test } from 'vitest';
import { planFor } from '../../plans';
import { quorumOf } from '../model/cluster';
import { DEPLOYMENTS } from '../enumeration';
import { clusterOf, describeLayout, layoutOf, numbered, rulesOf } from '../scenario';
import { replay } from './model';

const WAVES = { size: 2 };
const ON_1_33 = { vars: { kube_version: '1.33.7' } };

function plan(layout, operations, steps) {
  return planFor({ unreachable: layout.dead, operations, steps, waves: WAVES }, clusterOf(layout));
}

/** Each request, with whether it is safe and what it must have done. */
function requestsOn(layout) {
  const { etcd, controlPlanes, workers, dead } = layout;
  const living = (hosts) => hosts.filter((host) => !dead.includes(host));
  const up = living(etcd);
  const canSpareOne = up.length - 1 >= quorumOf(etcd.length);
  const hasQuorum = up.length >= quorumOf(etcd.length);
  const everyHost = living([...new Set([...controlPlanes, ...etcd, ...workers])]);
  return [
    {
      operations: [{ maintain: { hosts: 'all', reboot: true } }],
      isSafe: canSpareOne || etcd.length === 1,
      isDone: ({ rebooted }) => everyHost.every((host) => rebooted.has(host)),
    },
    {
      operations: [{ maintain: { hosts: 'kube_node', reboot: 'if-required' } }],
      isSafe: hasQuorum,
      isDone: ({ rebooted }) => rebooted.size === workers.length,
    },
    {
      operations: [{ renew: { hosts: 'all' } }],
      isSafe: hasQuorum,
      isDone: ({ renewed }) => renewed.size === living(controlPlanes).length,
    },
    {
      operations: [{ upgrade: { kubeVersion: '1.34.3' } }],
      layout: { ...layout, ...ON_1_33 },
      isSafe: dead.length === 0,
      isDone: ({ upgraded }) => upgraded.size === controlPlanes.length + workers.length,
    },
    ...(etcd.length > 1 ? [up[0], up.at(-1)] : []).map((host) => ({
      operations: [{ repair: { host } }],
      layout: { ...layout, broken: [host] },
      isSafe: dead.length === 0,
      isDone: ({ running }) => running.length === etcd.length,
    })),
    ...(dead.length === 0 ? [up[0], up.at(-1)] : []).map((from) => ({
      operations: [{ recover: { from, snapshot: '/root/etcd.db' } }],
      restores: true,
      isSafe: true,
      isDone: ({ running, isRestored }) => isRestored && running.length === etcd.length,
    })),
  ].map((request) => ({ layout, ...request }));
}

function* requests() {
  for (const size of [1, 3, 5]) {
    for (const deployment of DEPLOYMENTS) {
      const sound = layoutOf({ size, ...deployment, workers: numbered('w', 4) });
      const deaths = [[], sound.etcd.slice(0, 1), sound.etcd.slice(-1), sound.etcd.slice(-2)];
      for (const dead of deaths.filter(({ length }) => length < size))
        yield* requestsOn({ ...sound, dead });
    }
  }
}

const labelOf = ({ operations, layout }) =>
  `${JSON.stringify(operations)} on ${describeLayout(layout)}`;
const replayed = (steps, { layout, restores }) => replay(steps, layout, { ...WAVES, restores });

test('no harmful plan passes, and no safe request is blocked or left undone', () => {
  const counts = { safe: 0, blocked: 0 };
  for (const request of requests()) {
    const made = plan(request.layout, request.operations);
    counts[made.verdict === 'blocked' ? 'blocked' : 'safe'] += 1;
    expect
      .soft(made.verdict !== 'blocked', `${labelOf(request)}: ${rulesOf(made, 'block')}`)
      .toBe(request.isSafe);
    if (made.verdict === 'blocked') continue;
    const { site, harms, leftovers } = replayed(made.steps, request);
    expect.soft([...harms, ...leftovers], labelOf(request)).toEqual([]);
    expect.soft(request.isDone(site), labelOf(request)).toBe(true);
  }
  console.log('upkeep', JSON.stringify(counts));
  expect(counts.blocked).toBeGreaterThan(0);
});

function* mutantsOf({ steps }) {
  const entries = steps.map(({ id }) => ({ generated: id }));
  const active = steps.flatMap(({ kind }, index) =>
    kind === 'command' || kind === 'playbook' ? [index] : [],
  );
  for (const [position, index] of active.entries()) {
    yield [`drop ${steps[index].id}`, entries.toSpliced(index, 1)];
    const next = active[position + 1];
    if (next !== undefined)
      yield [
        `swap ${steps[index].id}`,
        entries.with(index, entries[next]).with(next, entries[index]),
      ];
  }
  yield ['drop every check', entries.filter((_, index) => steps[index].kind !== 'check')];
}

test('each harmful mutant is blocked, and what one leaves behind is told', () => {
  const counts = { harmful: 0, 'leaves something': 0, harmless: 0 };
  const layouts = [layoutOf(), layoutOf({ etcdType: 'kubeadm' })];
  for (const request of layouts.flatMap(requestsOn)) {
    for (const [what, steps] of mutantsOf(plan(request.layout, request.operations))) {
      const mutant = plan(request.layout, request.operations, steps);
      const { harms, leftovers } = replayed(mutant.steps, request);
      const told = rulesOf(mutant, 'block', 'acknowledge');
      const label = `${what}: ${[...harms, ...leftovers]} (${labelOf(request)})`;
      if (harms.length > 0) expect.soft(mutant.verdict, label).toBe('blocked');
      else if (leftovers.length > 0 && mutant.verdict !== 'blocked')
        expect.soft(told, label).toContain('left-out-of-service');
      counts[
        harms.length > 0 ? 'harmful' : leftovers.length > 0 ? 'leaves something' : 'harmless'
      ] += 1;
    }
  }
  console.log('upkeep mutants', JSON.stringify(counts));
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);
});
