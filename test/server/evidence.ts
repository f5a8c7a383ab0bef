// Output for the cluster of scenario.ts.
import { collectedOutput } from '../../lib/server/demo/output';
import type { Client } from './client';

export const MACHINES = [
  ...[1, 2, 3].map((n) => ({
    name: `cp${n}`,
    address: `192.0.2.1${n}`,
    roles: ['control-plane', 'etcd'],
  })),
  ...[1, 2].map((n) => ({ name: `w${n}`, address: `192.0.2.2${n}`, roles: ['worker'] })),
];

export const minutesAgo = (minutes: number) => new Date(Date.now() - minutes * 60_000);

/** `faults` alters, adds or (with null) takes away machines, by name. Another `name` is another etcd. */
export function collected(faults = {}, { name = 'test', at = new Date() } = {}): string {
  const names = new Set([...MACHINES.map((machine) => machine.name), ...Object.keys(faults)]);
  const machines = [...names]
    .filter((host) => faults[host] !== null)
    .map((host) => ({ name: host, ...MACHINES.find((one) => one.name === host), ...faults[host] }));
  return collectedOutput({ name, version: '1.33.7', machines }, at);
}

export function addEvidence(client: Client, cluster, text = collected()) {
  return client.ok('POST', `/clusters/${cluster.id}/evidence`, { text });
}
