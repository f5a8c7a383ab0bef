import { expect, it } from 'vitest';
import { HEALTHY, planWith } from '@/test/evidence';
import { STACKED, add, planFor, playbook, remove, replace } from '@/test/plans';
import { reviewBrief } from './brief';
import { altersControlPlane } from './reach';

it('finds the worst moment inside a step', () => {
  const { quorum } = reviewBrief(planFor([replace('cp1', 'cp4')]));
  expect(quorum.before).toMatchObject({ step: null, members: 3, tolerated: 1 });
  expect(quorum.worst).toMatchObject({ step: { id: 'etcd:cp4' }, up: 3, needed: 3, pause: false });
  expect(quorum.after).toMatchObject({ members: 3, up: 3, tolerated: 1 });
});

it('tells the hosts that change from those that are only contacted', () => {
  expect(reviewBrief(planFor([add('w4')])).hosts).toEqual({
    joining: ['w4'],
    leaving: [],
    altered: [],
    delegated: ['cp1'],
    visited: ['cp2', 'cp3', 'w1', 'w2', 'w3'],
  });
  const { altered } = reviewBrief(planFor([replace('cp1', 'cp4')])).hosts;
  expect(altered).toEqual(['cp2', 'cp3', 'w1', 'w2', 'w3']);
});

it('keeps what is unknown apart from what was seen', () => {
  const blind = reviewBrief(planFor([replace('cp1', 'cp4')]));
  expect([blind.unknown.length, blind.seen.length]).toEqual([2, 0]);
  const informed = reviewBrief(planWith([replace('cp1', 'cp4')], HEALTHY));
  expect(informed.unknown).toEqual([]);
  expect(informed.seen.join()).toContain('etcd is healthy on cp1, cp2 and cp3');
});

it.each([
  ['adding a worker', [add('w4')], false],
  ['removing a worker', [remove('w2')], false],
  ['replacing a worker', [replace('w2', 'w4')], false],
  ['a command on a worker', { steps: [{ run: 'systemctl restart kubelet', on: 'w1' }] }, false],
  ['adding a control plane', [add('cp4', ['control-plane'])], true],
  ['growing etcd', [add('cp4', STACKED), add('cp5', STACKED)], true],
  ['rebuilding a member', [replace('cp2', 'cp2')], true],
  ['a hand-written cluster.yml', { steps: [playbook('cluster.yml')] }, true],
  ['a command on a control plane', { steps: [{ run: 'frobnicate', on: 'cp1' }] }, true],
  ['the same through ssh', { steps: [{ run: 'ssh cp1 frobnicate' }] }, true],
  [
    'the same through ansible',
    { steps: [{ run: 'ansible -i inventory/prod/hosts.ini etcd -a frobnicate' }] },
    true,
  ],
  ['a playbook that Quorate does not know', { steps: [playbook('site.yml')] }, true],
])('knows whether %s alters the control plane', (_, change, expected) => {
  expect(altersControlPlane(planFor(change))).toBe(expected);
});
