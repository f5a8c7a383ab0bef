import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RELEASES } from '@/lib/core/inventory';
import { add, connection, planFor, remove, replace } from '@/test/plans';

const FATES = [
  'stay',
  'stay',
  'replace',
  'replace-remove-first',
  'rebuild',
  'same-address',
  'dead',
];

const layouts = fc.constantFrom(
  { controlPlanes: ['cp1', 'cp2', 'cp3'], workers: ['w1', 'w2', 'w3'] },
  { controlPlanes: ['cp1', 'cp2', 'cp3'], workers: ['cp1', 'cp2', 'cp3', 'w1'] },
  {
    controlPlanes: ['cp1', 'cp2', 'cp3'],
    etcd: ['cp3', 'cp1', 'cp2'],
    workers: ['w1', 'w2', 'w3'],
  },
  { controlPlanes: ['cp1', 'cp2', 'cp3'], etcd: ['e1', 'e2', 'e3'], workers: ['w1', 'w2', 'w3'] },
  { controlPlanes: ['cp1', 'cp2'], etcd: ['cp1', 'cp2', 'w1'], workers: ['w1', 'w2', 'w3'] },
);
const settings = fc.constantFrom(
  {},
  { etcd_events_cluster_enabled: true },
  { kube_network_plugin: 'flannel' },
  { loadbalancer_apiserver_localhost: false },
  { loadbalancer_apiserver: { address: '192.0.2.100', port: 6443 } },
  { etcd_deployment_type: 'docker', container_manager: 'docker' },
);

// On the one other release no member can join.
const JOINABLE = RELEASES.filter(({ behaviour }) => !behaviour.quotesInitialCluster);

function operationFor(host, fate) {
  const successor = host.replace(/\d$/, (digit) => Number(digit) + 4);
  if (fate === 'rebuild') return replace(host, host);
  if (fate === 'same-address') return replace(host, successor, { vars: connection(host) });
  return replace(host, successor, fate === 'replace-remove-first' ? { order: 'remove-first' } : {});
}

test('any mix of replacements beside at most one dead host is planned without a block', () => {
  const fates = fc.array(fc.constantFrom(...FATES), { minLength: 9, maxLength: 9 });
  const cases = fc.tuple(layouts, settings, fc.constantFrom(...JOINABLE), fates, fc.boolean());
  for (const [layout, vars, { tag }, chosen, shrinks] of fc.sample(cases, {
    seed: 7,
    numRuns: 150,
  })) {
    const hosts = [
      ...new Set([...layout.controlPlanes, ...(layout.etcd ?? []), ...layout.workers]),
    ];
    const fated = hosts
      .map((host, index) => [host, chosen[index]])
      .filter(([, fate]) => fate !== 'stay');
    const unreachable = fated
      .filter(([, fate]) => fate === 'dead')
      .slice(0, 1)
      .map(([host]) => host);
    const operations = [
      ...fated.map(([host, fate]) => operationFor(host, fate)),
      add('w20'),
      ...(shrinks && !fated.some(([host]) => host === 'w3') && hosts.includes('w3')
        ? [remove('w3')]
        : []),
    ];
    const plan = planFor({ operations, unreachable }, { ...layout, vars, tag });
    const blocks = plan.findings
      .filter(({ severity }) => severity === 'block')
      .map(({ message }) => message);
    expect(blocks, JSON.stringify({ layout, vars, tag, fated, unreachable })).toEqual([]);
  }
});
