import { expect, test } from 'vitest';
import { parseChange } from '@/lib/core/plan';
import { Dice, seeds } from '@/test/inventory-dice';
import { madeUpCluster } from '@/test/made-up-cluster';
import { add, blockingRules, remove, replace, STACKED } from '@/test/plans';
import { runFor, runOf } from '@/test/runs';
import { endedWith } from './ended';
import { factsSoFar } from './facts';
import { draftKinds, nextChange } from './next-change';
import { outcomeInventory } from './outcome';
import { settleFacts } from './settle';

const FIVE = { controlPlanes: ['cp1', 'cp2', 'cp3', 'cp4', 'cp5'] };
const CHANGES = {
  'five workers': [{ operations: ['w4', 'w5', 'w6', 'w7', 'w8'].map((host) => add(host)) }],
  'a rebuilt worker': [{ operations: [replace('w2', 'w2')] }],
  'two removed workers': [{ operations: [remove('w2'), remove('w3')] }],
  'the first control plane': [{ operations: [replace('cp1', 'cp4')] }],
  'a dead control plane': [{ operations: [replace('cp1', 'cp4')], unreachable: ['cp1'] }],
  'a rebuilt control plane': [{ operations: [replace('cp2', 'cp2')] }],
  'a member on v2.26': [{ operations: [replace('cp3', 'cp4')] }, { tag: 'v2.26.0' }],
  'a kubeadm member': [
    { operations: [replace('cp3', 'cp4')] },
    { vars: { etcd_deployment_type: 'kubeadm' } },
  ],
  'an events member': [
    { operations: [replace('cp3', 'cp4')] },
    { vars: { etcd_events_cluster_setup: true, etcd_events_cluster_enabled: true } },
  ],
  'three to five': [{ operations: [add('cp4', STACKED), add('cp5', STACKED)] }],
  'five to three': [{ operations: [remove('cp1'), remove('cp5')] }, FIVE],
};
const STOPS_FOR_EACH = Number(process.env.QUORATE_PROPERTY_RUNS ?? 12);

/** Carries out the steps before `end`, and answers with the first that did not pass. */
function carry(run, cluster, end = run.plan.steps.length) {
  for (const step of run.plan.steps.slice(0, end)) {
    for (const work of cluster.workOf(step)) cluster.do(work);
    const output = cluster.outputOf(step);
    if (output === undefined) run.passUntil(run.plan.steps[run.progress.current + 1]?.id);
    else if (run.finish(output).state !== 'passed')
      return `${step.id}: ${run.now().verdict.result.summary}`;
  }
}

/** The step at which the run stops does a first part of its work, and may leave the last of it sick. */
function failAtRandom(run, cluster, dice) {
  const { step, awaitsGo } = run.now();
  if (awaitsGo && dice.oneIn(3)) return;
  if (awaitsGo) run.send('go');
  const work = cluster.workOf(step);
  const done = work.slice(0, dice.below(work.length + 1));
  const isSick = dice.oneIn(2);
  for (const one of done) cluster.do(one, isSick && one === done.at(-1) ? 'down' : 'up');
  const [type, fields] = dice.pick([
    ['step-failed', { reason: 'It broke.' }],
    ['step-interrupted', {}],
    ['step-finished', { output: 'error: it broke', exitCode: 2 }],
  ]);
  run.send(type, fields);
}

/** As someone who looks would: they say what they see of each fact that the run leaves unknown. */
function abandon(run, cluster) {
  const progress = { ...run.progress, status: 'abandoned' };
  const known = factsSoFar(run.plan, progress);
  const stated = known
    .filter(({ is }) => is === null)
    .map((fact) => ({ ...fact, is: cluster[fact.what].get(fact.host) ?? 'absent' }));
  const { facts, unmet } = settleFacts(run.plan, known, { facts: stated });
  expect(unmet).toEqual([]);
  return endedWith(run.plan, progress, facts);
}

const sorted = (hosts) => [...new Set(hosts)].sort();

/** Answers with what went wrong on the way, if anything did. */
function stopAndDraft([change, layout], kind, seed) {
  const dice = new Dice(seed);
  const run = runOf(change, layout);
  const cluster = madeUpCluster(run.plan, layout?.vars?.etcd_events_cluster_setup);
  const { steps, timeline, topology } = run.plan;
  const working = steps.filter((step) => cluster.workOf(step).length > 0);
  const stop = dice.pick(dice.oneIn(2) ? working : steps);
  expect(carry(run, cluster, steps.indexOf(stop))).toBeUndefined();
  failAtRandom(run, cluster, dice);
  const ended = abandon(run, cluster);

  if (draftKinds(ended).includes(kind)) {
    const drafted = JSON.stringify(nextChange(kind, 'CHG-1', ended, run.inventories));
    const inventory = outcomeInventory(ended, run.inventories);
    const next = runFor({ ...run.request, inventory, change: parseChange(JSON.parse(drafted)) });
    const blocks = next.plan.findings.filter(({ severity }) => severity === 'block');
    const fault =
      blocks.length > 0
        ? `${blockingRules(next.plan)}: ${blocks[0].message}`
        : carry(next, cluster);
    if (fault)
      return `${kind} at ${stop.id} (${seed}) ${JSON.stringify(JSON.parse(drafted).state)}: ${fault}`;
    const goal = kind === 'backout' ? topology.before : topology.after;
    for (const role of Object.keys(goal))
      expect(sorted(next.plan.topology.after[role]), `${kind} at ${stop.id}`).toEqual(
        sorted(goal[role]),
      );
  }
  const [goal, { voters }] =
    kind === 'backout' ? [topology.before, timeline[0]] : [topology.after, timeline.at(-1)];
  expect(
    {
      nodes: sorted(cluster.node.keys()),
      members: sorted(cluster.member.keys()),
      cordoned: [...cluster.cordoned],
    },
    `${kind} at ${stop.id} (${seed})`,
  ).toEqual({
    nodes: sorted([...goal['control-plane'], ...goal.worker]),
    members: sorted(voters),
    cordoned: [],
  });
}

test.each(Object.entries(CHANGES))(
  '%s: wherever the run stops, the follow-up and the backout pass their checks and reach their end',
  (_, scenario) => {
    const faults = seeds(STOPS_FOR_EACH).flatMap((seed) =>
      ['follow-up', 'backout'].flatMap((kind) => stopAndDraft(scenario, kind, seed) ?? []),
    );
    expect(faults).toEqual([]);
  },
);
