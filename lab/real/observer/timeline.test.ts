import { expect, test } from 'vitest';
import { secondsWithoutQuorum, timelineComplaints } from './timeline';

const THREE = ['cp1', 'cp2', 'cp3'];
const STEPS = [
  { id: 'run', startedAt: 1000 },
  { id: 'check', startedAt: 9000 },
];

const planOf = (restarts, down = 0, leaves = undefined) => ({
  steps: [
    { id: 'run', kind: 'playbook', effects: { restarts }, leaves },
    { id: 'check', kind: 'check' },
  ],
  timeline: [
    { step: null, voters: THREE, up: THREE },
    { step: 'run', voters: THREE, up: THREE.slice(down) },
  ],
});
const members = (at, ...up) => ({ type: 'etcd', at, voters: THREE, up });
const restart = (at, host, program) => [
  { type: 'started', at: 0, host, program },
  { type: 'stopped', at, host, program },
  { type: 'started', at: at + 500, host, program },
];
const complaints = (plan, ...seen) =>
  timelineComplaints(plan, STEPS, [members(0, ...THREE), ...seen]);

test('a restart that was promised raises nothing, also where it shows during the next check', () => {
  const plan = planOf(['the API server on cp2']);
  expect(complaints(plan, ...restart(9500, 'cp2', 'kube-apiserver'))).toEqual([]);
});

test('a restart that was not promised, or was promised for another host, is told', () => {
  expect(complaints(planOf([]), ...restart(2000, 'w1', 'proxy'))).toEqual([
    'run restarted proxy on w1 without saying so',
  ]);
  const idle = { type: 'started', at: 0, host: 'cp1', program: 'etcd' };
  expect(complaints(planOf(['etcd on cp1']), idle, ...restart(2000, 'cp2', 'etcd'))).toEqual([
    'run restarted etcd on cp2 without saying so',
    'run was to restart etcd on cp1, and did not',
  ]);
});

test('a restart that is only possible may come or not', () => {
  const plan = planOf(['possibly etcd on cp1']);
  expect(complaints(plan, { type: 'started', at: 0, host: 'cp1', program: 'etcd' })).toEqual([]);
  expect(complaints(plan, ...restart(2000, 'cp1', 'etcd'))).toEqual([]);
});

test('more members down than the timeline shows are told, and the lost quorum is timed', () => {
  const seen = [members(2000, 'cp3'), members(4500, ...THREE)];
  expect(complaints(planOf([], 1), ...seen)).toEqual([
    'In run, 1 of 3 members were up, which the timeline does not show',
  ]);
  expect(complaints(planOf([], 2), ...seen)).toEqual([]);
  expect(secondsWithoutQuorum(STEPS, seen)).toBe(2.5);
});

test('the last breath of a member that is being removed is neither a restart nor an outage', () => {
  const seen = [...restart(2000, 'cp1', 'etcd'), members(2000, 'cp2', 'cp3')];
  expect(complaints(planOf([], 0, { etcd: ['cp1'] }), ...seen)).toEqual([]);
  expect(complaints(planOf([], 0, { etcd: ['cp3'] }), ...seen)).toHaveLength(2);
});

test('a step is not blamed for the lost quorum that it starts in, nor for a crashing API server', () => {
  const plan = { ...planOf([]), timeline: [{ step: null, voters: THREE, up: ['cp1'] }] };
  const crash = restart(2000, 'cp1', 'kube-apiserver');
  const seen = [members(1500, 'cp1'), ...crash, members(5000, ...THREE)];
  expect(timelineComplaints(plan, STEPS, seen)).toEqual([]);
  expect(complaints(plan, ...seen)).toEqual([
    'run restarted kube-apiserver on cp1 without saying so',
  ]);
});
