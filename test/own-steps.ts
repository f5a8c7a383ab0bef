import { expect } from 'vitest';
import { CONTROL_PLANES, findingsOf, hosts, planFor, playbook, WORKERS } from './plans';

// An author's steps, so that a rule's test does not rest on what the planner writes.

export const FACTS = playbook('playbooks/facts.yml');

/** Lists w4, gathers facts, and runs a playbook. */
export const joinWorker = (args = 'scale.yml --limit=w4', layout = {}) => [
  hosts({ workers: [...WORKERS, 'w4'], ...layout }),
  FACTS,
  playbook(args),
];

/** Lists cp4 as a control plane and an etcd host, and runs `cluster.yml`. */
export const joinControlPlane = (args = '', layout = {}) => [
  hosts({ controlPlanes: [...CONTROL_PLANES, 'cp4'], ...layout }),
  FACTS,
  playbook(`cluster.yml -e ignore_assert_errors=yes ${args}`),
];

export const removeWorker = (args = '') => [
  playbook(`remove-node.yml -e node=w3 ${args}`),
  hosts({ workers: ['w1', 'w2'] }),
];

export const foundIn = (rule, steps, cluster) => findingsOf(planFor({ steps }, cluster), rule);

/** Matches one finding of that severity whose message holds the text. */
export const finding = (severity, text) => ({ severity, message: expect.stringContaining(text) });
