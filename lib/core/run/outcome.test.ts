import { describe, expect, it } from 'vitest';
import { buildPlan, parseChange } from '@/lib/core';
import { inventoryChecksum } from '@/lib/core/inventory';
import { add, blockingRules, remove, replace, STACKED } from '@/test/plans';
import { nodeList } from '@/test/run-output';
import { runOf } from '@/test/runs';
import { movesSoFar, outcomeText } from './moves';
import { draftKinds, nextChange } from './next-change';
import { outcomeInventory, settleMoves } from './outcome';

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
  'three to five': [{ operations: [add('cp4', STACKED), add('cp5', STACKED)] }],
};

const moves = (run) => movesSoFar(run.plan, run.progress);

/** Abandons as someone who looks would: a move happened if its step has finished. */
function abandon(run) {
  const finished = run.progress.steps.slice(0, run.progress.current).map(({ step }) => step);
  const truth = moves(run).map(({ host, move, isMember }) => {
    const role = isMember ? 'etcd' : 'worker';
    const happened = finished.some((step) => step[`${move}s`]?.[role]?.includes(host));
    return { host, move, happened };
  });
  const progress = { ...run.progress, status: 'abandoned' };
  const inventory = outcomeInventory(progress, truth, run.inventories);
  return { plan: run.plan, progress, moves: truth, inventory };
}

describe.each(Object.entries(CHANGES))('abandoning %s at every step', (_, [change, cluster]) => {
  it('never claims what is untrue, stores who is there, and drafts a way on and a way back', () => {
    const run = runOf(change, cluster);
    const blocked = [];
    for (const { id, kind } of run.plan.steps) {
      run.passUntil(id);
      const ended = abandon(run);
      moves(run).forEach(({ happened }, index) =>
        expect([null, ended.moves[index].happened]).toContain(happened),
      );

      const present = new Set(run.request.inventory.hosts.keys());
      for (const { host, move, happened } of ended.moves)
        if (happened) present[move === 'join' ? 'add' : 'delete'](host);
      expect([...ended.inventory.hosts.keys()].sort(), id).toEqual([...present].sort());

      if (kind === 'check') continue;
      for (const draft of draftKinds(ended)) {
        const next = parseChange(
          JSON.parse(JSON.stringify(nextChange(draft, 'CHG-1', ended, run.inventories))),
        );
        const { plan, finalInventory } = buildPlan({
          ...run.request,
          inventory: ended.inventory,
          change: next,
        });
        const goal = draft === 'backout' ? run.plan.topology.before : run.plan.topology.after;
        expect([...finalInventory.hosts.keys()].sort(), `${draft} at ${id}`).toEqual(
          [...new Set(Object.values(goal).flat())].sort(),
        );
        if (plan.verdict === 'blocked') blocked.push(`${draft} at ${id}: ${blockingRules(plan)}`);
      }
    }
    expect(blocked).toEqual([]);
  });
});

describe('what happened', () => {
  it('is known from checks, and not from a green recap', () => {
    const run = runOf(CHANGES['five workers'][0]).passUntil('ready:w5');
    expect(outcomeText(moves(run), [])).toBe('1 joined, 4 unknown');
    run.finish(nodeList(['w5', 'w6', 'w7'], ['w8']));
    expect(outcomeText(moves(run), [])).toBe('4 joined, 1 unknown');
  });

  it('cannot be that a rebuilt host joined and never left', () => {
    const run = runOf([replace('w2', 'w2')]);
    const codes = (stated) => settleMoves(moves(run), [stated]).unmet.map(({ code }) => code);
    expect(codes({ host: 'w2', move: 'join', happened: true })).toEqual(['impossible-outcome']);
    expect(codes({ host: 'w9', move: 'join', happened: true })).toEqual(['no-such-move']);
  });

  it('gives back the very files that it began with, where nobody joined', () => {
    const run = runOf([add('w4', ['worker'], { groups: ['gpu'] })]).passUntil('facts');
    expect(inventoryChecksum(abandon(run).inventory.source)).toBe(run.plan.inventory.checksum);
  });

  it('lists a host again that was taken out of the files and is still a member', () => {
    const run = runOf([replace('cp3', 'cp4')]).passUntil('reconcile');
    const stated = [{ host: 'cp3', move: 'leave', happened: false }];
    const inventory = outcomeInventory(
      run.progress,
      settleMoves(moves(run), stated).moves,
      run.inventories,
    );
    expect(inventory.members.get('etcd')).toEqual(['cp1', 'cp2', 'cp3', 'cp4']);
  });

  it('is backed out of a drain by uncordoning', () => {
    const run = runOf([remove('w2')]).passUntil('remove:w2');
    const { steps } = nextChange('backout', 'CHG-1', abandon(run), run.inventories);
    expect(steps).toMatchObject([{ on: 'cp1', run: expect.stringContaining('uncordon node/w2') }]);
  });
});
