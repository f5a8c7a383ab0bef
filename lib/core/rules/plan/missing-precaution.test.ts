import { describe, expect, test } from 'vitest';
import { FACTS, finding, foundIn } from '@/test/own-steps';
import {
  add,
  blockingRules,
  hosts,
  hostsIni,
  planFor,
  playbook,
  remove,
  replace,
} from '@/test/plans';

const RULE = 'missing-precaution';
const BALANCED = { vars: { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } } };
const REMOVE_W3 = playbook('remove-node.yml -e node=w3');
const JOIN_W3 = [FACTS, playbook('scale.yml --limit=w3')];

const CHANGES = [
  ['a new worker', { operations: [add('w4')] }, {}],
  ['a removal', { operations: [remove('w3')] }, {}],
  ['a rebuild', { operations: [replace('w3', 'w3')] }, {}],
  ['the first control plane', { operations: [replace('cp1', 'cp4')] }, {}],
  ['a dead first one', { operations: [replace('cp1', 'cp4')], unreachable: ['cp1'] }, {}],
  ['a balancer', { operations: [replace('cp1', 'cp4')] }, BALANCED],
  ['v2.31', { operations: [replace('cp1', 'cp4')] }, { tag: 'v2.31.0' }],
  [
    'no proxy',
    { operations: [replace('cp1', 'cp4')] },
    { vars: { loadbalancer_apiserver_localhost: false } },
  ],
  [
    'the events cluster',
    { operations: [replace('cp3', 'cp4')] },
    { vars: { etcd_events_cluster_enabled: true } },
  ],
];

const said = ({ findings }) =>
  findings.map(({ rule, message }) => `${rule} ${message.replace(/\d+/g, '')}`);

/** The step as an author would type it, so that nothing tells of the planner. */
function asOwn(step) {
  if (step.kind === 'manual') return { manual: step.title };
  if (step.kind === 'inventory') return { generated: step.id };
  return { run: step.command, on: step.where.hosts?.[0] };
}

describe.each(CHANGES)('in the plan for %s', (_, change, cluster) => {
  const plan = planFor(change, cluster);
  const newsWithout = (dropped, entryOf, keeps = () => true) => {
    const entries = (steps) => steps.map(entryOf);
    const found = (steps) =>
      said(planFor({ ...change, steps: entries(steps) }, cluster)).filter(keeps);
    const before = found(plan.steps);
    return found(plan.steps.filter((step) => step !== dropped)).filter(
      (one) => !before.includes(one),
    );
  };

  test('no precaution is missing', () => {
    expect(plan.findings.filter(({ rule }) => rule === RULE)).toEqual([]);
  });

  test('dropping any one step raises a finding', () => {
    const steps = plan.steps.filter(({ kind }) => kind !== 'inventory');
    const unnoticed = steps.filter(
      (step) => newsWithout(step, ({ id }) => ({ generated: id })).length === 0,
    );
    expect(unnoticed.map(({ id }) => id)).toEqual([]);
  });

  test('so does dropping a command from the same steps, typed by an author', () => {
    // remove-node.yml drains too, and a later run can do the work of these.
    const isCovered = /^(drain:|repoint:kubeadm-config|facts)/;
    const isRedundant = (id) => isCovered.test(id) || (change.unreachable && id === 'reconcile');
    const commands = plan.steps.filter(
      ({ kind, id }) => (kind === 'command' || kind === 'playbook') && !isRedundant(id),
    );
    const isAboutTheWork = (one) => !one.includes('left out');
    const unnoticed = commands.filter(
      (step) => newsWithout(step, asOwn, isAboutTheWork).length === 0,
    );
    expect(unnoticed.map(({ id }) => id)).toEqual([]);
  });
});

test('a removed worker needs a reboot or a fresh image before it joins again', () => {
  expect(foundIn(RULE, [REMOVE_W3, ...JOIN_W3])).toMatchObject([finding('acknowledge', 'reboot')]);
  for (const between of [{ manual: 'Reimage w3' }, { run: 'ssh w3 reboot' }])
    expect(foundIn(RULE, [REMOVE_W3, between, ...JOIN_W3])).toEqual([]);
});

test('a name that moves to another machine needs ip, or its facts flushed', () => {
  const at = (address) => ({ hostVars: { w3: { ansible_host: address, ip: undefined } } });
  const steps = (facts) => [
    REMOVE_W3,
    hosts({ workers: ['w1', 'w2'] }),
    { manual: 'Create the machine again' },
    { hosts: hostsIni(at('198.51.100.33')) },
    facts,
    playbook('scale.yml --limit=w3'),
  ];
  expect(foundIn(RULE, steps(FACTS), at('198.51.100.3'))).toMatchObject([
    finding('acknowledge', 'cached'),
  ]);
  const flush = playbook('playbooks/facts.yml --flush-cache');
  expect(foundIn(RULE, steps(flush), at('198.51.100.3'))).toEqual([]);
});

test('an external balancer must be told of a control plane that leaves', () => {
  const cluster = { ...BALANCED, etcd: ['e1', 'e2', 'e3'] };
  const removal = playbook('remove-node.yml -e node=cp3');
  expect(foundIn(RULE, [removal], cluster)).toMatchObject([finding('acknowledge', 'balancer')]);
  expect(foundIn(RULE, [{ manual: 'Drop cp3 from the LB' }, removal], cluster)).toEqual([]);
});

test('a dead control plane that a person reinstalls is up again for the next run', () => {
  const steps = [
    { run: 'kubectl delete node cp3' },
    { run: 'etcdctl member remove abc123', on: 'cp1' },
    { manual: 'Reinstall cp3 and start it' },
    playbook('cluster.yml'),
  ];
  const cluster = { vars: { etcd_deployment_type: 'kubeadm' } };
  expect(blockingRules(planFor({ steps, unreachable: ['cp3'] }, cluster))).toEqual([]);
  expect(
    blockingRules(planFor({ steps: steps.toSpliced(2, 1), unreachable: ['cp3'] }, cluster)),
  ).toContain('unreachable-host');
});
