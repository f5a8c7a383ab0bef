import { describe, expect, it } from 'vitest';
import { inventoryChecksum } from '@/lib/core/inventory';
import { buildPlan, parseChange } from '@/lib/core/plan';
import { add, hosts, playbook, remove, replace, WORKERS } from '@/test/plans';
import { nodeList, recap, report } from '@/test/run-output';
import { runOf } from '@/test/runs';
import { actualTopology, endedWith, leftCordoned } from './ended';
import { factsAtClose, factsSoFar } from './facts';
import { closeGate, reportGate } from './gates';
import { movesOf, outcomeText } from './moves';
import { draftKinds, nextChange } from './next-change';
import { outcomeInventory } from './outcome';
import { retryOffer } from './retry';
import { settleFacts } from './settle';

const FIVE_WORKERS = ['w4', 'w5', 'w6', 'w7', 'w8'].map((host) => add(host));
const FIRST = [replace('cp1', 'cp4')];

const known = ({ plan, progress }) => factsSoFar(plan, progress);
const outcome = (run, facts = known(run)) =>
  outcomeText(run.plan, movesOf(run.plan, run.progress, facts), run.progress);

function abandon(run, stated = {}) {
  const { facts, unmet } = settleFacts(run.plan, known(run), stated);
  expect(unmet).toEqual([]);
  return endedWith(run.plan, { ...run.progress, status: 'abandoned' }, facts);
}

function draft(kind, run, stated) {
  const ended = abandon(run, stated);
  const change = parseChange(
    JSON.parse(JSON.stringify(nextChange(kind, 'CHG-1', ended, run.inventories))),
  );
  const inventory = outcomeInventory(ended, run.inventories);
  return buildPlan({ ...run.request, inventory, change }).plan;
}

const idsOf = ({ steps }) => steps.map(({ id }) => id);
const fail = (run) => run.send('step-failed', { reason: 'It broke.' });
const override = (run) => run.send('step-overridden', { reason: 'Late.' });

describe('what happened', () => {
  it('is known from checks, and not from a green recap', () => {
    const run = runOf(FIVE_WORKERS).passUntil('ready:w5');
    expect(outcome(run)).toBe('1 joined, 4 unknown');
    run.finish(nodeList(['w5', 'w6', 'w7'], ['w8'], run.now().step.expectation.version));
    expect(outcome(run)).toBe('4 joined, 1 joined in part');
  });

  it('is in part where a newcomer is a member and no Node, whatever is said of the whole', () => {
    const run = runOf(FIRST).passUntil('join:cp4');
    const ended = abandon(run, { moves: [{ host: 'cp4', move: 'join', happened: false }] });
    expect(outcome(run, ended.facts)).toBe('1 joined in part, 1 not removed');
    expect(actualTopology(ended)).toMatchObject({
      'control-plane': ['cp2', 'cp1', 'cp3'],
      etcd: ['cp2', 'cp1', 'cp3', 'cp4'],
    });
  });

  it('is not a removal where the Node is still listed', () => {
    const run = runOf([remove('w2')]).passUntil('gone:w2');
    run.finish(nodeList(['w1', 'w2']));
    expect(outcome(run)).toBe('1 not removed');
  });

  it('is not shown by another cluster’s Nodes', () => {
    const run = runOf([remove('w2')]).passUntil('gone:w2');
    expect(run.finish(nodeList(['staging1', 'staging2'])).state).toBe('failed');
    expect(outcome(run)).toBe('1 unknown');
  });

  it('is not shown of the main etcd by a check of the events one', () => {
    const vars = { etcd_events_cluster_setup: true, etcd_events_cluster_enabled: true };
    const run = runOf([replace('cp3', 'cp4')], { vars }).passUntil('remove:cp3');
    run.passUntil(run.plan.steps[run.progress.current + 1].id);
    fail(run);
    override(run);
    run.pass();
    expect(known(run).filter(({ host }) => host === 'cp3')).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ what: 'eventsMember', is: 'absent', basis: 'proven' }),
        expect.objectContaining({ what: 'member', is: null }),
      ]),
    );
  });

  it('is a join where a deferred host turns out to be a Node', () => {
    const run = runOf(FIVE_WORKERS).passUntil('ready:w5');
    run.send('hosts-deferred', { hosts: ['w7', 'w8'], reason: 'Bad rack.' });
    const titles = run.progress.steps.map(({ step }) => step.title);
    expect(titles.filter((title) => title.startsWith('Join')).join()).not.toMatch(/w7|w8/);
    run.passUntil('nodes:post-check');
    run.finish(nodeList([...run.now().step.expectation.ready, 'w7']));
    expect(outcome(run)).toBe('4 joined, 1 deferred');
    expect([...outcomeInventory(abandon(run), run.inventories).hosts.keys()]).toContain('w7');
  });

  it('cannot be that a rebuilt host joined and never left', () => {
    const run = runOf([replace('w2', 'w2')]);
    const codes = (move) =>
      settleFacts(run.plan, known(run), { moves: [move] }).unmet.map(({ code }) => code);
    expect(codes({ host: 'w2', move: 'join', happened: true })).toEqual(['impossible-outcome']);
    expect(codes({ host: 'w9', move: 'join', happened: true })).toEqual(['no-such-move']);
  });

  it('gives back the very files that it began with, where nobody joined', () => {
    const run = runOf([add('w4', ['worker'], { groups: ['gpu'] })]).passUntil('facts');
    const { source } = outcomeInventory(abandon(run), run.inventories);
    expect(inventoryChecksum(source)).toBe(run.plan.inventory.checksum);
  });

  it('lists a host again that was taken out of the files and is still a member', () => {
    const run = runOf([replace('cp3', 'cp4')]).passUntil('reconcile');
    const ended = abandon(run, { moves: [{ host: 'cp3', move: 'leave', happened: false }] });
    expect(outcomeInventory(ended, run.inventories).members.get('etcd')).toEqual([
      'cp1',
      'cp2',
      'cp3',
      'cp4',
    ]);
  });
});

describe('closing', () => {
  const JOIN = [
    hosts({ workers: [...WORKERS, 'w4'] }),
    playbook('playbooks/facts.yml'),
    playbook('scale.yml --limit=w4'),
  ];
  const LOOK = { run: 'kubectl get nodes', on: 'cp1' };

  it('records a join that no check proves as stated', () => {
    const run = runOf({ steps: JOIN }).passUntil();
    expect(factsAtClose(run.plan, run.progress)).toMatchObject([
      { host: 'w4', is: 'up', basis: 'stated' },
    ]);
  });

  it('waits for the only check of a join, wherever that stands', () => {
    const run = runOf({ steps: [...JOIN, LOOK, playbook('playbooks/facts.yml')] });
    run.passUntil(run.plan.steps[3].id);
    run.finish(nodeList(WORKERS));
    override(run);
    expect(closeGate(run.passUntil().progress)).toMatchObject([{ code: 'post-check' }]);
  });

  it.each(['hosts-file', 'list:w4'])('never goes past a failed checksum at %s', (step) => {
    const run = runOf([add('w4')]).passUntil(step);
    expect(run.finish(`${'0'.repeat(64)}  hosts.ini\n`).state).toBe('failed');
    const refusal = (type) => reportGate(run, report(type, { step, reason: 'Late.' }), 'operator');
    expect(refusal('step-overridden')).toMatchObject([{ code: 'checksum' }]);
    run.send('step-started');
    expect(refusal('step-confirmed')).toHaveLength(1);
  });
});

describe('the next change', () => {
  it('finishes a join before it removes the healthy host', () => {
    const run = runOf(FIRST).passUntil('join:cp4');
    const plan = draft('follow-up', run, {
      facts: [{ host: 'cp4', move: 'join', what: 'node', is: 'absent' }],
    });
    expect(idsOf(plan).filter((id) => /^(join|ready|remove):/.test(id))).toEqual([
      'join:cp4',
      'ready:cp4',
      'remove:cp1',
    ]);
  });

  it('takes a host out of the files before cluster.yml, after its removal failed', () => {
    const run = runOf(FIRST).passUntil('remove:cp1');
    run.send('go');
    run.finish(recap(['cp1'], { cp1: { failed: 1 } }));
    const facts = [
      { host: 'cp1', move: 'leave', what: 'member', is: 'absent' },
      { host: 'cp1', move: 'leave', what: 'node', is: 'down' },
    ];
    const plan = draft('follow-up', run, { facts });
    const wanted = [
      'members:main',
      'wipe:cp1',
      'delete-node:cp1',
      'gone:cp1',
      'unlist:cp1',
      'reconcile',
    ];
    expect(idsOf(plan).filter((id) => wanted.includes(id))).toEqual(wanted);
    expect(plan.steps.some(({ hold }) => hold)).toBe(true);
  });

  it('repoints both ConfigMaps, or puts the order back, after a stop at the reordering', () => {
    const run = runOf(FIRST).passUntil('repoint:cluster-info:cp1');
    const repoints = idsOf(draft('follow-up', run)).filter((id) => id.startsWith('repoint'));
    expect(repoints).toEqual(['repoint:cluster-info:cp1', 'repoint:kubeadm-config:cp1']);
    expect(draft('backout', run).topology.after).toEqual(run.plan.topology.before);
  });

  it('uncordons what was drained', () => {
    const run = runOf([remove('w2')]).passUntil('remove:w2');
    expect(leftCordoned(abandon(run))).toEqual(['w2']);
    const changing = draft('backout', run).steps.filter(({ kind }) => kind !== 'check');
    expect(changing).toMatchObject([{ command: expect.stringContaining('uncordon node/w2') }]);
  });

  it('undoes an author’s step whatever its backout starts with', () => {
    const backout = 'None of the pods come back by themselves: scale them up.';
    const run = runOf({
      steps: [{ run: 'kubectl scale deploy/web --replicas=0', backout }],
    }).passUntil();
    const ended = abandon(run);
    expect(draftKinds(ended)).toContain('backout');
    expect(nextChange('backout', 'CHG-1', ended, run.inventories).steps).toMatchObject([
      { why: backout },
    ]);
  });
});

it.each(['kubectl delete node w3', './remove-host.sh w3'])(
  'looks first when `%s` has failed',
  (command) => {
    const run = runOf({ steps: [{ run: command }] });
    run.send('go');
    fail(run);
    expect(retryOffer(run.plan, run.progress).lookFirst).toBe(true);
  },
);
