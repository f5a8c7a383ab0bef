// Hosts that join, leave and are replaced.
import { SHAPES, STACKED } from '../shapes';
import {
  add,
  ADD_WORKER,
  remove,
  replace,
  REPLACE_FIRST,
  REPLACE_LAST,
  stacked,
  WITH_TWO_WORKERS,
  type Scenario,
} from './scenario';

const ON_V2_30: Scenario[] = [
  { name: 'add-worker', shape: 'stacked', ...ADD_WORKER, killAt: 'Join to cluster if needed' },
  { name: 'add-worker-through-bastion', shape: 'stacked', ...ADD_WORKER, throughBastion: true },
  {
    name: 'remove-worker',
    ...WITH_TWO_WORKERS,
    change: { operations: [remove('w2')] },
    after: { workers: ['w1'] },
    carrier: 'dashboard',
  },
  {
    name: 'rebuild-worker',
    ...WITH_TWO_WORKERS,
    change: { operations: [replace('w2', 'w2')] },
    after: {},
  },
  {
    name: 'remove-dead-worker',
    ...WITH_TWO_WORKERS,
    change: { operations: [remove('w2')], unreachable: ['w2'] },
    after: { workers: ['w1'] },
  },
  {
    name: 'add-control-plane',
    shape: 'stacked',
    change: { operations: [add('cp4', 'control-plane')] },
    after: { controlPlanes: ['cp1', 'cp2', 'cp3', 'cp4'] },
  },
  {
    name: 'remove-control-plane',
    shape: 'stacked',
    follows: 'add-control-plane',
    change: { operations: [remove('cp4')] },
    after: { controlPlanes: ['cp1', 'cp2', 'cp3'] },
  },
  { name: 'replace-later', shape: 'stacked', ...REPLACE_LAST },
  { name: 'replace-first', shape: 'stacked', ...REPLACE_FIRST },
  {
    name: 'follow-up-of-abandoned',
    shape: 'stacked',
    ...REPLACE_FIRST,
    carrier: 'dashboard',
    killAt: 'Copy kubelet binary',
    followUp: [remove('cp1'), add('cp4', 'control-plane', 'etcd')],
  },
  {
    name: 'replace-dead-first',
    shape: 'stacked',
    ...REPLACE_FIRST,
    change: { ...REPLACE_FIRST.change, unreachable: ['cp1'] },
  },
  {
    name: 'grow-to-five',
    shape: 'stacked',
    change: { operations: ['cp4', 'cp5'].map((host) => add(host, 'control-plane', 'etcd')) },
    after: stacked('cp1', 'cp2', 'cp3', 'cp4', 'cp5'),
  },
  {
    name: 'shrink-to-three',
    shape: 'stacked',
    follows: 'grow-to-five',
    change: { operations: [remove('cp4'), remove('cp5')] },
    after: stacked('cp1', 'cp2', 'cp3'),
  },
  {
    name: 'replace-dedicated-member',
    shape: 'dedicated-etcd',
    change: { operations: [replace('e1', 'e4')] },
    after: { etcd: ['e2', 'e3', 'e4'] },
  },
  { name: 'replace-kubeadm-member', shape: 'kubeadm-etcd', ...REPLACE_FIRST },
  { name: 'replace-events-member', shape: 'events-cluster', ...REPLACE_LAST, carrier: 'run.sh' },
  { name: 'replace-first-behind-balancer', shape: 'external-balancer', ...REPLACE_FIRST },
  { name: 'replace-first-with-no-proxy', shape: 'no-proxy', ...REPLACE_FIRST },
];

const ON_OTHER_TAGS = Object.entries(SHAPES)
  .filter(([, { tag }]) => tag !== STACKED.tag)
  .flatMap(([shape, { tag }]): Scenario[] => [
    { name: `replace-first-${tag}`, shape, ...REPLACE_FIRST },
    { name: `add-worker-${tag}`, shape, follows: `replace-first-${tag}`, ...ADD_WORKER },
  ]);

export const MOVES = [...ON_V2_30, ...ON_OTHER_TAGS];
