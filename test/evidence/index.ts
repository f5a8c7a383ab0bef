import { readEvidence } from '@/lib/core/evidence';
import { buildPlan, checkCluster } from '@/lib/core/plan';
import { CONTROL_PLANES, requestFor, WORKERS } from '../plans';
import { list, node } from './objects';
import { alarms, health, memberList, typed } from './outputs';

export * from './objects';
export * from './outputs';

export const NOW = '2026-03-01T03:00:00.000Z';
export const ALL_HOSTS = [...CONTROL_PLANES, ...WORKERS];

export const ago = (minutes) => new Date(Date.parse(NOW) - minutes * 60_000).toISOString();
export const minutesAgo = (minutes, content) => ({ content, at: ago(minutes) });

export const listJson = (items) => `${JSON.stringify(list(items), null, 4)}\n`;

/** Each Node is a host's name, with its options from `odd`. */
export const nodeObjects = (odd = {}, hosts = ALL_HOSTS) =>
  hosts.map((host) => node(host, odd[host]));
export const nodes = (odd, hosts) => listJson(nodeObjects(odd, hosts));

/** These objects, known to be all the pods, budgets, volumes and attachments that there are. */
export const workloads = (...objects) =>
  typed('kubectl get pods,pdb,pv,volumeattachments -A -o json', listJson(objects));

export const HEALTHY_ETCD = [memberList(), health(), alarms()];
export const HEALTHY = [...HEALTHY_ETCD, nodes(), workloads()];

/** An output is text that was just taken, or comes from `minutesAgo`. */
export function read(output) {
  return readEvidence(typeof output === 'string' ? minutesAgo(0, output) : output);
}

export function requestWith(change, outputs, cluster) {
  return {
    ...requestFor(Array.isArray(change) ? { operations: change } : change, cluster),
    evidence: outputs.flatMap((output) => read(output).observations),
    now: NOW,
  };
}

export function planWith(change, outputs, cluster = {}) {
  return buildPlan(requestWith(change, outputs, cluster)).plan;
}

export function checkWith(outputs, cluster = {}) {
  return checkCluster(requestWith({ steps: [{ manual: 'Nothing' }] }, outputs, cluster));
}

export const outcomeOf = ({ rules }, id) => rules.find(({ rule }) => rule === id).outcome;

/** A rule's findings as "severity: message". */
export function saidBy(rule, { findings }) {
  return findings
    .filter((finding) => finding.rule === rule)
    .map(({ severity, message }) => `${severity}: ${message}`);
}
