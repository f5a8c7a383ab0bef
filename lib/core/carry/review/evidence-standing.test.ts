import { describe, expect, it } from 'vitest';
import { buildPlan } from '@/lib/core/plan';
import * as seen from '@/test/evidence';
import { CONTROL_PLANES, add, playbook, remove, replace } from '@/test/plans';
import { evidenceStanding } from './evidence-standing';
import { rejudge } from './rejudge';

const { HEALTHY, HEALTHY_ETCD, budget, health, memberList, minutesAgo, nodes, pod, workloads } =
  seen;
const aged = (minutes, outputs) => outputs.map((output) => minutesAgo(minutes, output));

function stored(change, outputs) {
  const request = seen.requestWith(change, outputs);
  return { ...buildPlan(request), change: request.change };
}

/** A plan made with the evidence `before`, and judged with `now`. */
const standing = (change, before, now) =>
  evidenceStanding(stored(change, before), seen.requestWith(change, now));
const rulesRaised = (...args) =>
  standing(...args).raised.map(({ cause }) => /raises ([\w-]+)/.exec(cause)?.[1] ?? cause);

const ADD = [add('w4')];
const REMOVE = [remove('w2')];
const REPLACE = [replace('cp1', 'cp4')];
const withPods = (...objects) => [...HEALTHY_ETCD, nodes(), workloads(...objects)];
const withNodes = (odd) => [...HEALTHY_ETCD, nodes(odd), workloads()];
const withDead = (...down) => [...HEALTHY, health(CONTROL_PLANES, { down })];
const NOT_READY = { ready: 'False' };
const CHANGES = {
  'a new worker': ADD,
  'a removal': REMOVE,
  'a replacement': REPLACE,
  'a rebuild': [replace('cp2', 'cp2')],
  'a dead member': { unreachable: ['cp3'], operations: [replace('cp3', 'cp4')] },
  'an author’s steps': {
    steps: [
      playbook('cluster.yml -e ansible_become_password=hunter22'),
      { run: 'frobnicate --token=abcdef123456' },
    ],
  },
};

describe.each(Object.entries(CHANGES))('%s', (_, change) => {
  it('is judged again exactly as it was planned', () => {
    for (const outputs of [[], HEALTHY, withDead('cp3')]) {
      const made = stored(change, outputs);
      expect(rejudge(made, seen.requestWith(change, outputs)).findings).toEqual(made.plan.findings);
    }
  });

  it('keeps its approval as the same evidence ages, and when it is collected again', () => {
    expect(rulesRaised(change, HEALTHY, aged(600, HEALTHY))).toEqual([]);
    expect(rulesRaised(change, aged(600, HEALTHY), HEALTHY)).toEqual([]);
    expect(rulesRaised(change, aged(600, HEALTHY), aged(300, HEALTHY))).toEqual([]);
  });
});

describe('evidence that changes no finding', () => {
  it.each([
    ['all of it comes in', REPLACE, [], HEALTHY],
    ['part of it comes in', REPLACE, [], [health()]],
    [
      'one of two sick Nodes recovers',
      ADD,
      withNodes({ w1: NOT_READY, w3: NOT_READY }),
      withNodes({ w3: NOT_READY }),
    ],
    [
      'a stalled pod is recreated under another name',
      REMOVE,
      withPods(budget('db', 0), pod('db-7c9f8b6d54-x2k4p', 'w2')),
      withPods(budget('db', 0), pod('db-7c9f8b6d54-q8z7m', 'w2')),
    ],
    [
      'a pod too large to move is rolled out again',
      REMOVE,
      withPods(pod('ml-7c9f8b6d54-x2k4p', 'w2', { requests: { cpu: '64' } })),
      withPods(pod('ml-5d8b7f9c66-q8z7m', 'w2', { requests: { cpu: '64' } })),
    ],
  ])('raises nothing when %s', (_, change, before, now) => {
    const ids = (outputs) => stored(change, outputs).plan.findings.map(({ id }) => id);
    expect(ids(now)).not.toEqual(ids(before));
    expect(rulesRaised(change, before, now)).toEqual([]);
  });
});

describe('evidence that raises a finding', () => {
  const bare = (name) => pod(name, 'w2', { owner: null });
  it.each([
    ['etcd-quorum', 'a member dies before a join', REPLACE, HEALTHY, withDead('cp2')],
    ['etcd-quorum', 'the member to be replaced add-first dies', REPLACE, HEALTHY, withDead('cp1')],
    ['etcd-quorum', 'the first evidence shows a dead member', REPLACE, [], withDead('cp2')],
    ['etcd-health', 'an alarm is raised', ADD, HEALTHY, [...HEALTHY, seen.alarms('cp2')]],
    [
      'etcd-membership-drift',
      'a stray member appears',
      REPLACE,
      HEALTHY,
      [...HEALTHY, memberList([...CONTROL_PLANES, 'cp7'])],
    ],
    [
      'unreachable-host',
      'a worker that facts.yml needs dies',
      ADD,
      HEALTHY,
      withNodes({ w1: { ready: 'Unknown' } }),
    ],
    [
      'node-drift',
      'a second Node is sick',
      ADD,
      withNodes({ w1: NOT_READY }),
      withNodes({ w1: NOT_READY, w3: NOT_READY }),
    ],
    [
      'node-drift',
      'another Node is sick in its place',
      ADD,
      withNodes({ w1: NOT_READY }),
      withNodes({ w3: NOT_READY }),
    ],
    [
      'drain-blocked',
      'a budget runs out',
      REMOVE,
      withPods(budget('db', 1), pod('db-0', 'w2')),
      withPods(budget('db', 0), pod('db-0', 'w2')),
    ],
    [
      'local-data',
      'more would be lost',
      REMOVE,
      withPods(bare('one')),
      withPods(bare('one'), bare('two')),
    ],
    ['evidence-missing', 'what was seen is forgotten', REPLACE, HEALTHY, []],
  ])('names %s when %s', (rule, _, change, before, now) => {
    expect(rulesRaised(change, before, now)).toContain(rule);
  });

  it('still counts once it has aged', () => {
    expect(rulesRaised(REPLACE, HEALTHY, aged(600, withDead('cp2')))).toContain('etcd-quorum');
  });

  it('objects to removing as dead a member that has come back', () => {
    const sick = [...withDead('cp3'), nodes({ cp3: { ready: 'Unknown' } })];
    expect(rulesRaised([replace('cp3', 'cp4')], sick, HEALTHY)).not.toEqual([]);
  });
});

it('holds up a start for old or forgotten evidence, whatever the plan', () => {
  for (const change of [ADD, REMOVE, REPLACE]) {
    expect(standing(change, HEALTHY, aged(60, HEALTHY)).tooOld).toEqual([]);
    expect(standing(change, HEALTHY, aged(61, HEALTHY)).tooOld).toHaveLength(1);
    expect(standing(change, HEALTHY, []).tooOld).toHaveLength(1);
    expect(standing(change, [], []).tooOld).toEqual([]);
  }
});

it('does not let fresh Nodes vouch for old etcd health', () => {
  const now = [...aged(600, HEALTHY_ETCD), nodes(), workloads()];
  expect(standing(REPLACE, HEALTHY, now).tooOld[0].cause).toContain('etcd');
  expect(standing(ADD, HEALTHY, now).tooOld).toEqual([]);
});

it('says what is missing, for a policy that needs evidence', () => {
  expect(standing(ADD, [], []).missing).toHaveLength(1);
  expect(standing(REPLACE, [], [nodes(), workloads()]).missing[0].cause).toContain('healthy');
  expect(standing(REPLACE, [], HEALTHY).missing).toEqual([]);
});
