// A look at etcd that failed is evidence too: older health no longer stands.
import { maskText } from '../../inventory';
import type { Observation, Sighting } from '../../model';
import type { Asked } from './command-line';

const OTHER_PROGRAM = /\b(kubectl|kubeadm|helm|crictl|nerdctl|calicoctl|cilium)\b/;
const NO_ANSWER = new RegExp(
  [
    'deadline ?exceeded|code = Unavailable|failed to fetch endpoints',
    'connection (refused|reset|error)|no route to host|i/o timeout|dial tcp',
    'etcdserver: (request timed out|no leader|unhealthy cluster)',
  ].join('|'),
  'i',
);

/** The line is etcdctl's, and says that etcd did not answer. */
export function isNoAnswerFromEtcd(line: string, asked: Asked | undefined): boolean {
  const command = asked?.text ?? '';
  const mayBeEtcdctl = command.includes('etcdctl') || !OTHER_PROGRAM.test(command);
  return mayBeEtcdctl && line.startsWith('Error: ') && NO_ANSWER.test(line);
}

export const SOME_ARE_UNHEALTHY = 'Error: unhealthy cluster';

export function asksForHealth(asked: Asked | undefined): boolean {
  return /\bendpoint +(health|status)\b/.test(asked?.text ?? '');
}

/** It says why etcdctl failed. */
export function showsTrouble(one: Observation): boolean {
  if (one.kind !== 'etcd-health') return false;
  return isFailedLook(one) || one.items.some(({ healthy, error }) => !healthy || error);
}

export function failedLook(error: string, asked: Asked | undefined): Sighting {
  const failure = maskText(error).slice(0, 200);
  return { kind: 'etcd-health', cluster: asked?.etcd ?? null, items: [], failure };
}

export function isFailedLook(one: Observation): boolean {
  return one.kind === 'etcd-health' && one.failure !== undefined;
}
